import type { SvgIconProps } from '@material-ui/core/SvgIcon';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import type { ComponentType, ReactNode } from 'react';
import { useToneStyles, type Tone } from '../common/tones';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'grid',
    justifyItems: 'center',
    gap: theme.spacing(1),
    maxWidth: 640,
    margin: '0 auto',
    padding: theme.spacing(6, 2),
    textAlign: 'center',
    overflowWrap: 'anywhere',
  },
  title: { margin: 0, fontSize: '1rem' },
}));

export interface PlaceholderProps {
  icon: ComponentType<SvgIconProps>;
  tone: Tone;
  title: string;
  /** The cause, in the backend's words. */
  detail?: string;
  hint: string;
  /** A way out. */
  action?: ReactNode;
}

/** Stands where content would be, and says why there is none. */
export function Placeholder(props: PlaceholderProps): JSX.Element {
  const classes = useStyles();
  const tones = useToneStyles();
  return (
    <div role="status" className={classes.root}>
      <props.icon fontSize="large" className={tones[props.tone]} />
      <Typography variant="h6" component="h4" className={classes.title}>
        {props.title}
      </Typography>
      {props.detail && <Typography variant="body2">{props.detail}</Typography>}
      <Typography variant="body2" color="textSecondary">
        {props.hint}
      </Typography>
      {props.action}
    </div>
  );
}
