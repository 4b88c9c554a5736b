import { makeStyles } from '@material-ui/core/styles';
import { CopyButton } from './CopyButton';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'flex',
    alignItems: 'flex-start',
    marginTop: theme.spacing(1),
    padding: theme.spacing(1.5),
    borderRadius: theme.shape.borderRadius,
    background: theme.palette.action.hover,
    '& pre': {
      flex: 1,
      margin: 0,
      fontSize: 13,
      lineHeight: 1.6,
      whiteSpace: 'pre-wrap',
      wordBreak: 'break-all',
    },
  },
  long: { maxHeight: '8em', overflowY: 'auto' },
}));

/** Text for a shell, with a button that copies it. */
export function Commands(props: {
  text: string;
  copyLabel: string;
  /** Names a text that is too long to show whole, and so scrolls. */
  scrollLabel?: string;
}): JSX.Element {
  const classes = useStyles();
  const scrolling = props.scrollLabel && {
    className: classes.long,
    role: 'region',
    'aria-label': props.scrollLabel,
    tabIndex: 0,
  };
  return (
    <div className={classes.root}>
      <pre {...scrolling}>{props.text}</pre>
      <CopyButton text={props.text} label={props.copyLabel} />
    </div>
  );
}
