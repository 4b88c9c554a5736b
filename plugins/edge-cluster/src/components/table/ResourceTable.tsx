import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import InboxIcon from '@material-ui/icons/InboxOutlined';
import SearchIcon from '@material-ui/icons/Search';
import type { ReactNode } from 'react';
import { usePagedRows, type RowLoader } from '../../hooks/usePagedRows';
import { insideCluster } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { Age } from '../common/Age';
import { ClusterGate } from '../states/ClusterGate';
import { Placeholder } from '../states/Placeholder';
import { FilterBar } from './FilterBar';
import { NameFilter } from './NameFilter';
import { OpenButton } from './OpenButton';
import { PagedTable } from './PagedTable';
import { SearchFilter } from './SearchFilter';
import { SelectFilter } from './SelectFilter';
import type { Column, ResourceRow } from './types';

export interface ResourceTableProps<Row> {
  clusterName: string;
  /** Decides the title, the filters, the signals, and the text for an empty list. */
  resource: 'nodes' | 'pods' | 'services';
  list: RowLoader<Row>;
  /** The only namespaces that the user may inspect. Absent for all. */
  namespaces?: string[];
  /** The columns between Namespace and Age. */
  columns: Column<Row>[];
  /** Replaces the usual advice under an empty list. */
  emptyHint?: string;
  /** Shown beside the title, once the list has loaded. */
  action?: ReactNode;
  rowAction?(row: Row): ReactNode;
  /** Makes each name a button. */
  onOpen?(row: Row): void;
}

function useColumns<Row extends ResourceRow>(
  props: ResourceTableProps<Row>,
): Column<Row>[] {
  const { t } = useTranslation();
  const { onOpen, rowAction } = props;
  const columns: Array<Column<Row> | false | undefined> = [
    {
      title: t('columns.name'),
      sortBy: 'name',
      wraps: true,
      render: row =>
        onOpen ? (
          <OpenButton onClick={() => onOpen(row)}>{row.name}</OpenButton>
        ) : (
          row.name
        ),
    },
    props.resource !== 'nodes' && {
      title: t('columns.namespace'),
      sortBy: 'namespace',
      render: row => row.namespace,
    },
    ...props.columns,
    {
      title: t('columns.age'),
      sortBy: 'createdAt',
      inverted: true,
      render: row => <Age since={row.createdAt} />,
    },
    rowAction && {
      title: t('columns.actions'),
      actions: true,
      render: rowAction,
    },
  ];
  return columns.flatMap(column => column || []);
}

/** A card with a live table of one kind of object in a cluster. */
export function ResourceTable<Row extends ResourceRow>(
  props: ResourceTableProps<Row>,
): JSX.Element {
  const { clusterName, resource, namespaces } = props;
  const { t } = useTranslation();
  const columns = useColumns(props);
  const hasFilter = {
    namespace: resource !== 'nodes',
    node: resource === 'pods',
  };
  const rows = usePagedRows([resource, clusterName, namespaces], props.list, {
    ...insideCluster(clusterName, resource),
    url: true,
    accepts: (name, value) =>
      ({
        sort: columns.some(({ sortBy }) => sortBy === value.replace(/^-/, '')),
        namespace: namespaces?.includes(value) ?? hasFilter.namespace,
        node: hasFilter.node,
      }[name]),
  });
  const { page, query } = rows;
  const title = t(`${resource}.title`);
  const filtered = Boolean(query.q || query.namespace || query.node);
  // While the answer to a cleared filter is on its way, the list is not known to be empty.
  const empty =
    filtered || page.superseded || rows.pageIndex > 0
      ? { title: t('table.noMatch.title'), hint: t('table.noMatch.hint') }
      : {
          title: t(`${resource}.empty.title`),
          hint: props.emptyHint ?? t(`${resource}.empty.hint`),
        };

  return (
    <EntityInfoCard title={title} headerActions={page.value && props.action}>
      {/* The filters stay while one is set, so that the user can undo a search that failed. */}
      {(page.value || page.superseded || filtered) && (
        <FilterBar>
          <SearchFilter rows={rows} />
          {namespaces && (
            <SelectFilter
              label={t('table.namespace')}
              any={t('table.yourNamespaces')}
              choices={namespaces}
              value={query.namespace}
              onChange={namespace => rows.refine({ namespace })}
            />
          )}
          {hasFilter.namespace && !namespaces && (
            <NameFilter rows={rows} field="namespace" />
          )}
          {hasFilter.node && <NameFilter rows={rows} field="node" />}
        </FilterBar>
      )}
      <ClusterGate content={page}>
        {({ items }) =>
          items.length === 0 ? (
            <Placeholder
              icon={filtered ? SearchIcon : InboxIcon}
              tone="neutral"
              {...empty}
            />
          ) : (
            <PagedTable
              label={title}
              columns={columns}
              rows={rows}
              keyOf={row => `${row.namespace}/${row.name}`}
            />
          )
        }
      </ClusterGate>
    </EntityInfoCard>
  );
}
