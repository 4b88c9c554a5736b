import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { makeStyles } from '@material-ui/core/styles';
import InboxIcon from '@material-ui/icons/InboxOutlined';
import SearchIcon from '@material-ui/icons/Search';
import type { ReactNode } from 'react';
import { usePagedRows, type RowLoader } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';
import { Age } from '../common/Age';
import { ClusterGate } from '../states/ClusterGate';
import { Placeholder } from '../states/Placeholder';
import { NamespaceFilter } from './NamespaceFilter';
import { NamespaceSelect } from './NamespaceSelect';
import { Pager } from './Pager';
import { RowTable } from './RowTable';
import { SearchFilter } from './SearchFilter';
import type { Column, ResourceRow } from './types';

const useStyles = makeStyles(theme => ({
  filters: {
    display: 'flex',
    alignItems: 'flex-start',
    gap: theme.spacing(1.5),
    // As tall as the fields beside it.
    '& > button': { height: 40 },
  },
}));

export interface ResourceTableProps<Row> {
  /** Picks the title, and the words for an empty list. */
  resource: 'nodes' | 'pods' | 'services';
  namespaced?: boolean;
  /** The only ones that the user may look into. Absent for all. */
  namespaces?: string[];
  list: RowLoader<Row>;
  /** Those between the name and namespace, and the age. */
  columns: Column<Row>[];
  /** Replaces the usual advice under an empty list. */
  emptyHint?: string;
  /** Stands beside the filters, once the list has loaded. */
  action?: ReactNode;
  rowAction?: (row: Row) => ReactNode;
  /** A new one refreshes the rows at once. */
  revision?: number;
}

function useCommonColumns<Row extends ResourceRow>(
  props: ResourceTableProps<Row>,
): Column<Row>[] {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const namespace: Column<Row> = {
    title: t('columns.namespace'),
    sortBy: 'namespace',
    render: row => row.namespace,
  };
  return [
    { title: t('columns.name'), sortBy: 'name', render: row => row.name },
    ...(props.namespaced ? [namespace] : []),
    ...props.columns,
    {
      title: t('columns.age'),
      sortBy: 'createdAt',
      inverted: true,
      render: row => <Age since={row.createdAt} />,
    },
    ...(props.rowAction
      ? [{ title: t('columns.actions'), render: props.rowAction }]
      : []),
  ];
}

/** A card with a live table of one kind of object in a cluster. */
export function ResourceTable<Row extends ResourceRow>(
  props: ResourceTableProps<Row>,
): JSX.Element {
  const { resource, namespaced, list, action, revision } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const columns = useCommonColumns(props);
  const rows = usePagedRows(list, revision);
  const title = t(`${resource}.title`);
  const filtered = Boolean(rows.query.q || rows.query.namespace);
  // While the answer to a cleared filter is on its way, the list is not known to be empty.
  const empty =
    filtered || rows.page.superseded || rows.pageIndex > 0
      ? { title: t('table.noMatch.title'), hint: t('table.noMatch.hint') }
      : {
          title: t(`${resource}.empty.title`),
          hint: props.emptyHint ?? t(`${resource}.empty.hint`),
        };

  const namespaceFilter = props.namespaces ? (
    <NamespaceSelect rows={rows} namespaces={props.namespaces} />
  ) : (
    <NamespaceFilter rows={rows} />
  );
  // A filter stays while it is set, so that a failed search can be taken back.
  const filters = (rows.page.value || rows.page.superseded || filtered) && (
    <div className={classes.filters}>
      {namespaced && namespaceFilter}
      <SearchFilter rows={rows} />
      {rows.page.value && action}
    </div>
  );

  return (
    <EntityInfoCard title={title} headerActions={filters}>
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
