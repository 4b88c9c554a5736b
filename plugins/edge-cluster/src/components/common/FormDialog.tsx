import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { useRequest } from '../../hooks/useRequest';
import { useTranslation } from '../../translation';
import { ActionButton } from './ActionButton';
import { Field } from './Field';
import { Modal } from './Modal';
import { Notice } from './Notice';
import { Refusal } from './Refusal';

const useStyles = makeStyles(({ palette, spacing }) => ({
  form: {
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: spacing(2.5),
    overflowWrap: 'anywhere',
    '& [role=status], & [role=alert]': { margin: 0 },
  },
  inputs: { display: 'contents' },
  danger: {
    '&:not(:disabled)': {
      background: palette.error.dark,
      color: palette.getContrastText(palette.error.dark),
    },
  },
}));

// In a long form, a refusal would appear out of sight.
function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView?.({ block: 'nearest' });
}

export interface FormDialogProps {
  title: string;
  description?: string;
  /** The label of the button that sends the form. */
  action: string;
  /** Why the request cannot be made. This text replaces the form. */
  obstacle?: string;
  /** The input is invalid, or changes nothing. */
  incomplete?: boolean;
  /** What the request destroys. The user must then confirm by typing the cluster's name. */
  danger?: { clusterName: string; loss: string };
  /** `acceptLoss` is true once the user has accepted the losses that the backend listed for this input. */
  submit(options: { acceptLoss: boolean }): Promise<unknown>;
  /** Starts the dialog over from the present values, after a 412. */
  reload?(): Promise<void>;
  /** The headline of a failed request, in place of the usual one. */
  failedText?: string;
  /** A success does not close the dialog, since the caller has more to show. */
  staysOpen?: boolean;
  onClose(): void;
  children?: ReactNode;
}

/** Sends one request. If the request fails, the dialog keeps its input and says why. */
export function FormDialog(props: FormDialogProps): JSX.Element {
  const { description, obstacle, danger, reload, onClose } = props;
  const { t } = useTranslation();
  const classes = useStyles();
  const formId = useId();
  const { busy, failure, send, forgetFailure } = useRequest();
  const [typed, setTyped] = useState('');
  const [accepted, setAccepted] = useState(false);
  const unconfirmed =
    (danger && typed.trim() !== danger.clusterName) ||
    (failure?.losses && !accepted);
  const disabled = Boolean(
    busy || obstacle || props.incomplete || unconfirmed || failure?.outdated,
  );

  // Other input may lose other things, so the backend must be asked again.
  function forgetLosses(): void {
    if (failure?.losses) {
      setAccepted(false);
      forgetFailure();
    }
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!disabled) {
      setAccepted(false);
      send(async () => {
        await props.submit({ acceptLoss: accepted });
        if (!props.staysOpen) {
          onClose();
        }
      });
    }
  }

  const fields = (
    <>
      {description && <Typography variant="body2">{description}</Typography>}
      <div className={classes.inputs} onChange={forgetLosses}>
        {props.children}
      </div>
      {danger && (
        <>
          <Notice tone="warning" text={danger.loss} />
          <Field
            label={t('controls.confirm.label')}
            hint={t('controls.confirm.hint', { name: danger.clusterName })}
            value={typed}
            onChange={setTyped}
          />
        </>
      )}
    </>
  );
  return (
    <Modal
      title={props.title}
      onClose={busy ? undefined : onClose}
      actions={
        <>
          <ActionButton disabled={busy} onClick={onClose}>
            {t('dialog.cancel')}
          </ActionButton>
          <ActionButton
            type="submit"
            form={formId}
            variant="contained"
            color="primary"
            className={danger || failure?.losses ? classes.danger : undefined}
            disabled={disabled}
          >
            {props.action}
          </ActionButton>
        </>
      }
    >
      <form id={formId} className={classes.form} onSubmit={submit}>
        {obstacle ? <Notice tone="neutral" text={obstacle} /> : fields}
        {failure && (
          <div ref={scrollIntoView}>
            <Refusal
              failure={failure}
              text={props.failedText}
              accepted={accepted}
              onAccept={setAccepted}
              onReload={reload && (() => send(reload))}
            />
          </div>
        )}
      </form>
    </Modal>
  );
}
