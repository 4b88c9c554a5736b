import Dialog from '@material-ui/core/Dialog';
import DialogActions from '@material-ui/core/DialogActions';
import DialogContent from '@material-ui/core/DialogContent';
import DialogTitle from '@material-ui/core/DialogTitle';
import { makeStyles } from '@material-ui/core/styles';
import { useId, type ReactNode } from 'react';

const useStyles = makeStyles(theme => ({
  title: { overflowWrap: 'anywhere' },
  actions: { padding: theme.spacing(2, 3) },
}));

export interface ModalProps {
  title: string;
  actions: ReactNode;
  children: ReactNode;
  /** Called on Escape. Absent while the dialog must stay. */
  onClose?: () => void;
}

/** A dialog that is open while mounted. A click on the backdrop does not close it, since that would lose the input. */
export function Modal(props: ModalProps): JSX.Element {
  const classes = useStyles();
  const titleId = useId();
  return (
    <Dialog
      open
      fullWidth
      aria-labelledby={titleId}
      onClose={(_, reason) => reason === 'escapeKeyDown' && props.onClose?.()}
    >
      <DialogTitle id={titleId} className={classes.title}>
        {props.title}
      </DialogTitle>
      <DialogContent>{props.children}</DialogContent>
      <DialogActions className={classes.actions}>{props.actions}</DialogActions>
    </Dialog>
  );
}
