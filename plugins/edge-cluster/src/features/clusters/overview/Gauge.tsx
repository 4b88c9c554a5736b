import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useToneStyles, type Tone } from '../../../components/common/tones';

const NEARLY_FULL = 0.8;

const useStyles = makeStyles(theme => ({
  track: {
    height: 6,
    margin: theme.spacing(0.5, 0),
    overflow: 'hidden',
    borderRadius: 3,
    background: theme.palette.divider,
  },
  fill: { height: '100%', background: 'currentColor' },
}));

function toneOf(share: number): Tone {
  if (share >= 1) {
    return 'error';
  }
  return share >= NEARLY_FULL ? 'warning' : 'busy';
}

export function Gauge(props: {
  label: string;
  /** 1 means full. Requests can exceed capacity, so it can be more. */
  share: number;
  /** The share in words. */
  text: string;
}): JSX.Element {
  const { label, share, text } = props;
  const classes = useStyles();
  const tones = useToneStyles();
  const percent = Math.min(100, Math.round(share * 100));
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={100}
      aria-valuenow={percent}
      aria-valuetext={text}
    >
      {label}
      <div className={classes.track}>
        <div
          className={`${classes.fill} ${tones[toneOf(share)]}`}
          style={{ width: `${percent}%` }}
        />
      </div>
      <Typography variant="body2" color="textSecondary">
        {text}
      </Typography>
    </div>
  );
}
