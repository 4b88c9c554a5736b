import Table from '@material-ui/core/Table';
import TableBody from '@material-ui/core/TableBody';
import TableCell from '@material-ui/core/TableCell';
import TableContainer from '@material-ui/core/TableContainer';
import TableHead from '@material-ui/core/TableHead';
import TableRow from '@material-ui/core/TableRow';
import TableSortLabel from '@material-ui/core/TableSortLabel';
import { makeStyles } from '@material-ui/core/styles';
import type { Column } from './types';

// Backstage's theme stripes and pads tables for its older cards. These rules match the newer ones.
const useStyles = makeStyles(theme => ({
  table: {
    '& tr:nth-of-type(odd)': { background: 'none' },
    '& th, & td': {
      padding: theme.spacing(1.5),
      borderBottom: `1px solid ${theme.palette.divider}`,
      whiteSpace: 'nowrap',
      wordBreak: 'normal',
    },
    '& th': { color: theme.palette.text.primary, fontWeight: 'bold' },
    '& td:first-child': { fontWeight: 'bold' },
    // A button neither makes its row taller nor stands off its column.
    '& td > button': { minWidth: 0, margin: theme.spacing(-1, -0.625) },
  },
}));

export interface RowTableProps<Row> {
  label: string;
  columns: Column<Row, string>[];
  rows: Row[];
  keyOf(row: Row): string;
  /** Other rows are on their way. */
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
    return <TableCell>{column.title}</TableCell>;
  }
  const sorts = [column.sortBy, `-${column.sortBy}`];
  const [ascending, descending] = column.inverted ? sorts.reverse() : sorts;
  const active = sort === ascending || sort === descending;
  const direction = sort === descending ? 'desc' : 'asc';
  return (
    <TableCell sortDirection={active && direction}>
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

export function RowTable<Row>(props: RowTableProps<Row>): JSX.Element {
  const { label, columns, rows, keyOf, busy, sort, onSort } = props;
  const classes = useStyles();
  return (
    <TableContainer>
      <Table aria-label={label} aria-busy={busy} className={classes.table}>
        <TableHead>
          <TableRow>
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
                <TableCell
                  key={index}
                  style={column.wraps ? { whiteSpace: 'normal' } : undefined}
                >
                  {column.render(row) ?? '–'}
                </TableCell>
              ))}
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </TableContainer>
  );
}
