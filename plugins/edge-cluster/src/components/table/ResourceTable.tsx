import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import InboxIcon from '@material-ui/icons/InboxOutlined';
import SearchIcon from '@material-ui/icons/Search';
import type { ReactNode } from 'react';
import { usePagedRows, type RowLoader } from '../../hooks/usePagedRows';
import { clusterSignals } from '../../hooks/useSignals';
import { edgeClusterTranslationRef } from '../../translation';
import { Age } from '../common/Age';
import { ClusterGate } from '../states/ClusterGate';
import { Placeholder } from '../states/Placeholder';
import { OpenButton } from './OpenButton';
import { Pager } from './Pager';
import { RowFilters, type RowFilterOptions } from './RowFilters';
import { RowTable } from './RowTable';
import type { Column, ResourceRow } from './types';

export interface ResourceTableProps<Row> extends RowFilterOptions {
  clusterName: string;
  /** Picks the title, the signals, and the words for an empty list. */
  resource: 'nodes' | 'pods' | 'services';
  list: RowLoader<Row>;
  /** Those between the name and namespace, and the age. */
  columns: Column<Row>[];
  /** Replaces the usual advice under an empty list. */
  emptyHint?: string;
  /** Stands beside the title, once the list has loaded. */
  action?: ReactNode;
  rowAction?: (row: Row) => ReactNode;
  /** Makes each name a button. */
  onOpen?(row: Row): void;
  /** A new one refreshes the rows at once. */
  revision?: number;
}

function useCommonColumns<Row extends ResourceRow>(
  props: ResourceTableProps<Row>,
): Column<Row>[] {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { onOpen } = props;
  const namespace: Column<Row> = {
    title: t('columns.namespace'),
    sortBy: 'namespace',
    render: row => row.namespace,
  };
  return [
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
    ...(props.namespaced ? [namespace] : []),
    ...props.columns,
    {
      title: t('columns.age'),
      sortBy: 'createdAt',
      inverted: true,
      render: row => <Age since={row.createdAt} />,
    },
    ...(props.rowAction
      ? [
          {
            title: t('columns.actions'),
            actions: true,
            render: props.rowAction,
          },
        ]
      : []),
  ];
}

/** A card with a live table of one kind of object in a cluster. */
export function ResourceTable<Row extends ResourceRow>(
  props: ResourceTableProps<Row>,
): JSX.Element {
  const { clusterName, resource, list, action, revision } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const columns = useCommonColumns(props);
  const rows = usePagedRows(
    list,
    revision,
    clusterSignals(clusterName, resource),
  );
  const title = t(`${resource}.title`);
  const filtered = Boolean(
    rows.query.q || rows.query.namespace || rows.query.node,
  );
  // While the answer to a cleared filter is on its way, the list is not known to be empty.
  const empty =
    filtered || rows.page.superseded || rows.pageIndex > 0
      ? { title: t('table.noMatch.title'), hint: t('table.noMatch.hint') }
      : {
          title: t(`${resource}.empty.title`),
          hint: props.emptyHint ?? t(`${resource}.empty.hint`),
        };

  return (
    <EntityInfoCard title={title} headerActions={rows.page.value && action}>
      {/* A filter stays while it is set, so that a failed search can be taken back. */}
      {(rows.page.value || rows.page.superseded || filtered) && (
        <RowFilters {...props} rows={rows} />
      )}
      <ClusterGate content={rows.page}>
        {page =>
          page.items.length === 0 ? (
            <Placeholder
              icon={filtered ? SearchIcon : InboxIcon}
              tone="neutral"
              {...empty}
            />
          ) : (
            <>
              <RowTable
                label={title}
                columns={columns}
                rows={page.items}
                keyOf={row => `${row.namespace}/${row.name}`}
                busy={rows.page.superseded}
                sort={rows.query.sort}
                onSort={sort => rows.refine({ sort })}
              />
              <Pager rows={rows} page={page} />
            </>
          )
        }
      </ClusterGate>
    </EntityInfoCard>
  );
}
