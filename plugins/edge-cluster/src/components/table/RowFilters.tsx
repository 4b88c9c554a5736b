import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { PagedRows } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';
import { FilterBar } from './FilterBar';
import { NameFilter } from './NameFilter';
import { SearchFilter } from './SearchFilter';
import { SelectFilter } from './SelectFilter';
import type { ResourceRow } from './types';

export interface RowFilterOptions {
  namespaced?: boolean;
  /** The only ones that the user may look into. Absent for all. */
  namespaces?: string[];
  byNode?: boolean;
}

export function RowFilters<Row extends ResourceRow>(
  props: RowFilterOptions & { rows: PagedRows<Row> },
): JSX.Element {
  const { rows, namespaced, namespaces, byNode } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <FilterBar>
      <SearchFilter rows={rows} />
      {namespaces && (
        <SelectFilter
          label={t('table.namespace')}
          any={t('table.yourNamespaces')}
          choices={namespaces}
          value={rows.query.namespace}
          onChange={namespace => rows.refine({ namespace })}
        />
      )}
      {namespaced && !namespaces && (
        <NameFilter rows={rows} field="namespace" />
      )}
      {byNode && <NameFilter rows={rows} field="node" />}
    </FilterBar>
  );
}
