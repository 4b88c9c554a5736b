import Typography from '@material-ui/core/Typography';
import type { ReactNode } from 'react';

/** A fact's value, with a quieter line below it if there is more to say. */
export function FactValue(props: {
  note?: ReactNode;
  children: ReactNode;
}): JSX.Element {
  return (
    <div>
      {props.children}
      {props.note && (
        <Typography variant="body2" color="textSecondary">
          {props.note}
        </Typography>
      )}
    </div>
  );
}
