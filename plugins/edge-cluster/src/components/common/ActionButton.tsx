import Button from '@material-ui/core/Button';
import { withStyles } from '@material-ui/core/styles';

/** A button set like those of the entity page around it: flat, and not in capitals. */
export const ActionButton = withStyles({
  root: { flex: 'none', textTransform: 'none' },
  contained: { '&, &:hover, &:active': { boxShadow: 'none' } },
})(Button);
