import type { SvgIconProps } from '@material-ui/core/SvgIcon';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import type { ComponentType, ReactNode } from 'react';
import { Hint } from '../common/Hint';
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
  /** A button that resolves the state. */
  action?: ReactNode;
}

/** Fills the place of missing content, and says why it is missing. */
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
      <Hint>{props.hint}</Hint>
      {props.action}
    </div>
  );
}
