import Button from '@material-ui/core/Button';
import { withStyles } from '@material-ui/core/styles';

/** A button styled like those of Backstage's entity page: flat, and not in capitals. */
export const ActionButton = withStyles({
  root: { flex: 'none', textTransform: 'none' },
  contained: { '&, &:hover, &:active': { boxShadow: 'none' } },
})(Button);
