import Typography from '@material-ui/core/Typography';
import type { ReactNode } from 'react';

/** Secondary text. `paragraph` adds a margin below. */
export function Hint(props: {
  paragraph?: boolean;
  children: ReactNode;
}): JSX.Element {
  return <Typography variant="body2" color="textSecondary" {...props} />;
}
