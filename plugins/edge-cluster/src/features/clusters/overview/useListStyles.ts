import { makeStyles } from '@material-ui/core/styles';

/** A list in the card's three columns: an item's first part takes one, and each other part the rest. */
export const useListStyles = makeStyles(theme => ({
  list: {
    display: 'grid',
    flex: 1,
    gap: theme.spacing(1),
    margin: 0,
    padding: 0,
  },
  row: { display: 'flex', alignItems: 'flex-start', gap: theme.spacing(1) },
  item: {
    display: 'grid',
    gridTemplateColumns: 'repeat(3, minmax(0, 1fr))',
    columnGap: theme.spacing(2.5),
    '& > :not(:first-child)': { gridColumn: '2 / -1' },
  },
}));
