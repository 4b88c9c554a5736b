import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { ReactNode } from 'react';
import { edgeClusterTranslationRef } from '../../translation';
import { TabGate } from '../states/TabGate';
import { RestrictedCard } from '../states/RestrictedCard';
import { ResourceTable, type ResourceTableProps } from './ResourceTable';
import type { ResourceRow } from './types';

/** A table of the objects in those namespaces that the user may look into. */
export function NamespacedTable<Row extends ResourceRow>(
  props: Omit<ResourceTableProps<Row>, 'namespaced' | 'namespaces'> & {
    /** Shown for as long as the user may look inside, whatever becomes of the rows. */
    children?: ReactNode;
  },
): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const title = t(`${props.resource}.title`);
  return (
    <TabGate clusterName={props.clusterName} title={title}>
      {({ inspect, namespaces }) =>
        inspect ? (
          <>
            <ResourceTable
              // Starts over, since the filter may name a namespace that is no longer open.
              key={namespaces?.join()}
              {...props}
              namespaced
              namespaces={namespaces}
            />
            {props.children}
          </>
        ) : (
          <RestrictedCard title={title} reason="noInspect" />
        )
      }
    </TabGate>
  );
}
