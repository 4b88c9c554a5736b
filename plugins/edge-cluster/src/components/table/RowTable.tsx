import Table from '@material-ui/core/Table';
import TableBody from '@material-ui/core/TableBody';
import TableCell from '@material-ui/core/TableCell';
import TableContainer from '@material-ui/core/TableContainer';
import TableHead from '@material-ui/core/TableHead';
import TableRow from '@material-ui/core/TableRow';
import TableSortLabel from '@material-ui/core/TableSortLabel';
import { useRef } from 'react';
import { useIsNarrow } from '../../hooks/useIsNarrow';
import { useTranslation } from '../../translation';
import type { Column } from './types';
import { useTableStyles } from './useTableStyles';

// The rows are stacked if the table or its average column would be narrower than this.
const LEAST_TABLE_PX = 640;
const LEAST_COLUMN_PX = 96;

export interface RowTableProps<Row> {
  label: string;
  columns: Column<Row, string>[];
  rows: Row[];
  keyOf(row: Row): string;
  /** Other rows are loading, and will replace these. */
  busy?: boolean;
  sort?: string;
  onSort?(sort: string): void;
}

function HeadCell<Row>(
  props: { column: Column<Row, string> } & Pick<
    RowTableProps<Row>,
    'sort' | 'onSort'
  >,
): JSX.Element {
  const { column, sort, onSort } = props;
  if (!column.sortBy || !onSort) {
    return <TableCell data-actions={column.actions}>{column.title}</TableCell>;
  }
  const sorts = [column.sortBy, `-${column.sortBy}`];
  const [ascending, descending] = column.inverted ? sorts.reverse() : sorts;
  const active = sort === ascending || sort === descending;
  const direction = sort === descending ? 'desc' : 'asc';
  return (
    <TableCell data-sorts sortDirection={active && direction}>
      <TableSortLabel
        active={active}
        direction={direction}
        onClick={() => onSort(sort === ascending ? descending : ascending)}
      >
        {column.title}
      </TableSortLabel>
    </TableCell>
  );
}

function Cell<Row>(props: {
  column: Column<Row, string>;
  row: Row;
}): JSX.Element {
  const { title, wraps, actions, render } = props.column;
  const content = render(props.row) ?? undefined;
  return (
    <TableCell
      data-label={title}
      data-wraps={wraps}
      data-actions={actions}
      data-empty={content === undefined || undefined}
    >
      {content ?? '–'}
    </TableCell>
  );
}

export function RowTable<Row>(props: RowTableProps<Row>): JSX.Element {
  const { label, columns, rows, keyOf, busy, sort, onSort } = props;
  const { t } = useTranslation();
  const classes = useTableStyles();
  const container = useRef<HTMLDivElement>(null);
  const isNarrow = useIsNarrow(
    container,
    Math.max(LEAST_TABLE_PX, columns.length * LEAST_COLUMN_PX),
  );
  const layout = isNarrow ? classes.stacked : classes.columns;
  return (
    <TableContainer ref={container}>
      <Table
        aria-label={label}
        aria-busy={busy}
        className={`${classes.table} ${layout}`}
      >
        <TableHead>
          <TableRow data-label={onSort && t('table.sortBy')}>
            {columns.map((column, index) => (
              <HeadCell
                key={index}
                column={column}
                sort={sort}
                onSort={onSort}
              />
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {rows.map(row => (
            <TableRow key={keyOf(row)}>
              {columns.map((column, index) => (
                <Cell key={index} column={column} row={row} />
              ))}
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </TableContainer>
  );
}
