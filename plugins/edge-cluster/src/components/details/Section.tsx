import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useId, type ReactNode } from 'react';

const useStyles = makeStyles(theme => ({
  root: {
    marginTop: theme.spacing(3),
    // Messages and image names can be one long word.
    '& td': { overflowWrap: 'anywhere', verticalAlign: 'top' },
  },
  title: { margin: theme.spacing(0, 0, 1), fontSize: '1rem' },
}));

export function Section(props: {
  title: string;
  children: ReactNode;
}): JSX.Element {
  const classes = useStyles();
  const titleId = useId();
  return (
    <section aria-labelledby={titleId} className={classes.root}>
      <Typography
        id={titleId}
        variant="h6"
        component="h3"
        className={classes.title}
      >
        {props.title}
      </Typography>
      {props.children}
    </section>
  );
}
