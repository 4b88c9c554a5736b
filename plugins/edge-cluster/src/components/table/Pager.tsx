import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Page } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TablePagination from '@material-ui/core/TablePagination';
import { PAGE_SIZES, type Pages } from '../../hooks/usePages';
import { edgeClusterTranslationRef } from '../../translation';

export function Pager(props: {
  rows: Omit<Pages<unknown>, 'page'> & {
    query: { limit: number };
    refine(change: { limit: number }): void;
  };
  page: Page<unknown>;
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
      // Not disabled while a page loads, since that would drop the keyboard's focus.
      nextIconButtonProps={{ disabled: !props.page.pageInfo.nextCursor }}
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
