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
}));

/** Text for a shell, with a button that copies it. */
export function Commands(props: {
  text: string;
  copyLabel: string;
}): JSX.Element {
  return (
    <div className={useStyles().root}>
      <pre>{props.text}</pre>
      <CopyButton text={props.text} label={props.copyLabel} />
    </div>
  );
}
