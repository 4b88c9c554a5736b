import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Page } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TablePagination from '@material-ui/core/TablePagination';
import type { PagedRows } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';

const PAGE_SIZES = [10, 25, 50, 100];

export function Pager<Row>(props: {
  rows: PagedRows<Row>;
  page: Page<Row>;
}): JSX.Element {
  const { pageIndex, query, refine, next, previous } = props.rows;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  // A cursor stays in place while rows before it are deleted, so the total can fall short of it.
  const count = Math.max(props.page.totalItems, pageIndex * query.limit + 1);
  return (
    <TablePagination
      component="div"
      count={count}
      page={pageIndex}
      rowsPerPage={query.limit}
      rowsPerPageOptions={PAGE_SIZES}
      onPageChange={(_, index) => (index > pageIndex ? next : previous)?.()}
      onRowsPerPageChange={event =>
        refine({ limit: Number(event.target.value) })
      }
      nextIconButtonProps={{ disabled: !next }}
      nextIconButtonText={t('table.nextPage')}
      backIconButtonText={t('table.previousPage')}
      labelRowsPerPage={t('table.rowsPerPage')}
      labelDisplayedRows={({ from, to }) =>
        t('table.range', {
          from: String(from),
          to: String(to),
          total: String(count),
        })
      }
    />
  );
}
