import Link from '@material-ui/core/Link';
import { makeStyles } from '@material-ui/core/styles';

const useStyles = makeStyles(theme => ({
  root: {
    padding: theme.spacing(1, 0.625),
    font: 'inherit',
    textAlign: 'start',
    userSelect: 'text',
  },
}));

/** A row's name, which opens its details. */
export function OpenButton(props: {
  onClick(): void;
  children: string;
}): JSX.Element {
  return (
    <Link
      {...props}
      component="button"
      type="button"
      aria-haspopup="dialog"
      className={useStyles().root}
    />
  );
}
