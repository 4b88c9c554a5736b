import Typography from '@material-ui/core/Typography';
import type { ReactNode } from 'react';

/** A line that is quieter than those around it. */
export function Hint(props: { children: ReactNode }): JSX.Element {
  return (
    <Typography variant="body2" color="textSecondary">
      {props.children}
    </Typography>
  );
}
