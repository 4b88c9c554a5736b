import type { ReactNode } from 'react';
import { RestrictedCard } from '../../components/states/RestrictedCard';
import { TabGate } from '../../components/states/TabGate';
import {
  ResourceTable,
  type ResourceTableProps,
} from '../../components/table/ResourceTable';
import type { ResourceRow } from '../../components/table/types';
import { useTranslation } from '../../translation';

/** A table of the objects in those namespaces that the user may inspect. */
export function NamespacedTable<Row extends ResourceRow>(
  props: Omit<ResourceTableProps<Row>, 'namespaces'> & {
    /** Shown while the user may inspect the cluster, even if the rows fail to load. */
    children?: ReactNode;
  },
): JSX.Element {
  const { t } = useTranslation();
  const title = t(`${props.resource}.title`);
  return (
    <TabGate clusterName={props.clusterName} title={title}>
      {({ inspect, namespaces }) =>
        inspect ? (
          <>
            <ResourceTable {...props} namespaces={namespaces} />
            {props.children}
          </>
        ) : (
          <RestrictedCard title={title} reason="noInspect" />
        )
      }
    </TabGate>
  );
}
