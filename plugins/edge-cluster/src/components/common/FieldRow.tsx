import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';

const useStyles = makeStyles(theme => ({
  root: { display: 'flex', alignItems: 'flex-start', gap: theme.spacing(1.5) },
}));

/** Fields side by side. */
export function FieldRow(props: { children: ReactNode }): JSX.Element {
  return <div className={useStyles().root}>{props.children}</div>;
}
