import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'flex-start',
    gap: theme.spacing(1.5),
    // A field's label stands above its frame.
    padding: theme.spacing(1, 0, 1.5),
    '& > div': { flex: '1 1 130px', maxWidth: 220 },
    // As tall as the fields beside them.
    '& > button, & > label': { height: 40, margin: 0 },
  },
}));

/** A row of small fields that wraps on a narrow page. */
export function FilterBar(props: { children: ReactNode }): JSX.Element {
  return <div className={useStyles().root}>{props.children}</div>;
}
