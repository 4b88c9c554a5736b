import type { ButtonProps } from '@material-ui/core/Button';
import { ActionButton } from '../common/ActionButton';

/** A button in the Actions column. Its `aria-label` names the row. */
export function RowButton(
  props: ButtonProps & { 'aria-label': string },
): JSX.Element {
  return <ActionButton size="small" color="primary" {...props} />;
}
