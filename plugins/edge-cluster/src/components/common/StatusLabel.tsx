import { makeStyles } from '@material-ui/core/styles';
import { useToneStyles, type Tone } from './tones';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'inline-flex',
    alignItems: 'center',
    gap: theme.spacing(1),
    overflowWrap: 'normal',
  },
  dot: {
    flex: 'none',
    width: 8,
    height: 8,
    borderRadius: '50%',
    background: 'currentColor',
  },
}));

/** A status, untranslated, after a coloured dot. */
export function StatusLabel(props: {
  tone: Tone;
  children: string;
}): JSX.Element {
  const classes = useStyles();
  const tones = useToneStyles();
  return (
    <span className={classes.root}>
      <i aria-hidden className={`${classes.dot} ${tones[props.tone]}`} />
      {props.children}
    </span>
  );
}
