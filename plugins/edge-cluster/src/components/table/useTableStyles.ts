import { makeStyles } from '@material-ui/core/styles';

/** A table takes the class `table`, and either `columns` or `stacked`. */
export const useTableStyles = makeStyles(({ palette, spacing, typography }) => {
  const rule = `1px solid ${palette.divider}`;
  return {
    // Backstage's theme stripes and pads tables for its older cards. These rules match the newer ones.
    table: {
      '& tr:nth-of-type(odd)': { background: 'none' },
      '& th, & td': {
        overflow: 'visible',
        lineHeight: 1.3,
        wordBreak: 'normal',
      },
      '& th': { color: palette.text.primary, fontWeight: 'bold' },
      // An arrow stands in the gap after its title, so that it takes no room from the columns.
      '& th svg': { margin: '0 -14px 0 0', fontSize: 14 },
      '& td:first-child': { fontWeight: 'bold' },
      // A button neither makes its row taller nor stands off its column.
      '& td > button': { minWidth: 0, margin: spacing(-1, -0.625) },
      '& td > button + button': { marginLeft: spacing(1) },
    },
    columns: {
      '& th, & td': { padding: spacing(1.5, 1), borderBottom: rule },
      '& th:last-child': { paddingRight: 14 },
      '& td:first-child[data-wraps]': { minWidth: 120 },
      '& td:not([data-wraps])': { whiteSpace: 'nowrap' },
      // If the table must still scroll sideways, its buttons stay in sight.
      '& [data-actions]': {
        position: 'sticky',
        right: 0,
        background: `var(--bui-bg-neutral-1, ${palette.background.paper})`,
      },
    },
    // Each row is a block of labelled values, and the head is a line of the sorts.
    stacked: {
      '&, & thead, & tbody': { display: 'block' },
      '& th, & td': { display: 'block', padding: 0, border: 0 },
      '& thead tr': {
        position: 'relative',
        display: 'flex',
        flexWrap: 'wrap',
        alignItems: 'center',
        gap: spacing(0.75, 2.25),
        padding: spacing(0, 1.75, 1, 0.625),
        borderBottom: rule,
        '&[data-label]::before': {
          ...typography.body2,
          content: 'attr(data-label) / ""',
          color: palette.text.secondary,
        },
      },
      // Screen readers still need these titles.
      '& th:not([data-sorts])': {
        position: 'absolute',
        width: 1,
        height: 1,
        overflow: 'hidden',
        clipPath: 'inset(50%)',
      },
      '& tbody tr': {
        display: 'grid',
        gridTemplateColumns: 'repeat(auto-fill, minmax(136px, 1fr))',
        gap: spacing(1, 1.5),
        padding: spacing(1.5, 0.625),
        borderBottom: rule,
      },
      '& td': { overflowWrap: 'anywhere' },
      '& td:first-child, & td[data-actions]': { gridColumn: '1 / -1' },
      '& td[data-actions][data-empty]': { display: 'none' },
      '& td:not(:first-child):not([data-actions])::before': {
        ...typography.caption,
        display: 'block',
        content: 'attr(data-label) / ""',
        color: palette.text.secondary,
      },
    },
  };
});
