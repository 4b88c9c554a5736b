import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useToneStyles, type Tone } from './tones';

const useStyles = makeStyles(theme => ({
  root: {
    marginBottom: theme.spacing(2),
    padding: theme.spacing(1, 1.5),
    borderLeft: '4px solid currentColor',
    borderRadius: theme.shape.borderRadius,
    background: theme.palette.action.hover,
    overflowWrap: 'anywhere',
  },
  // The theme's secondary text has too little contrast on this background.
  detail: { opacity: 0.75 },
}));

/** A line of news above content that stays usable. */
export function Notice(props: {
  tone: Tone;
  text: string;
  detail?: string;
}): JSX.Element {
  const { tone, text, detail } = props;
  const classes = useStyles();
  const tones = useToneStyles();
  return (
    <div
      role={tone === 'error' ? 'alert' : 'status'}
      className={`${classes.root} ${tones[tone]}`}
    >
      <Typography variant="body2" color="textPrimary">
        {text}
      </Typography>
      {detail && (
        <Typography
          variant="body2"
          color="textPrimary"
          className={classes.detail}
        >
          {detail}
        </Typography>
      )}
    </div>
  );
}
