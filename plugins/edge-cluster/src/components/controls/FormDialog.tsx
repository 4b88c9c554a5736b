import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import {
  useEffect,
  useId,
  useRef,
  useState,
  type FormEvent,
  type ReactNode,
} from 'react';
import { useCluster } from '../../hooks/useCluster';
import { useRequest } from '../../hooks/useRequest';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from '../common/ActionButton';
import { Field } from '../common/Field';
import { Modal } from '../common/Modal';
import { Notice } from '../common/Notice';

const useStyles = makeStyles(({ palette, spacing }) => ({
  form: {
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: spacing(2.5),
    overflowWrap: 'anywhere',
    '& [role=status], & [role=alert]': { margin: 0 },
  },
  danger: {
    '&:not(:disabled)': {
      background: palette.error.dark,
      color: palette.getContrastText(palette.error.dark),
    },
  },
}));

export interface FormDialogProps {
  title: string;
  description?: string;
  /** The label of the button that sends the form. */
  action: string;
  /** Why there is nothing to send. It stands in the place of the form. */
  obstacle?: string;
  /** The input is not fit to send, or changes nothing. */
  incomplete?: boolean;
  /** What would be lost. With it, the user must type the cluster's name. */
  danger?: { clusterName: string; loss: string };
  submit(): Promise<unknown>;
  /** A success does not close it, since the caller has more to show. */
  staysOpen?: boolean;
  onClose(): void;
  children?: ReactNode;
}

function Refusal(props: { message: string }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const element = useRef<HTMLDivElement>(null);
  // A long form scrolls.
  useEffect(() => {
    element.current?.scrollIntoView?.({ block: 'nearest' });
  }, []);
  return (
    <div ref={element}>
      <Notice tone="error" text={t('controls.failed')} detail={props.message} />
    </div>
  );
}

/** Sends one request about the cluster. If that fails, it stays open with its input and says why. */
export function FormDialog(props: FormDialogProps): JSX.Element {
  const { description, obstacle, danger, onClose } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const formId = useId();
  const { refresh } = useCluster();
  const { busy, failure, send } = useRequest();
  const [typed, setTyped] = useState('');
  const unconfirmed = danger && typed.trim() !== danger.clusterName;
  const disabled = Boolean(busy || obstacle || props.incomplete || unconfirmed);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!disabled) {
      send(async () => {
        await props.submit();
        refresh();
        if (!props.staysOpen) {
          onClose();
        }
      });
    }
  }

  const fields = (
    <>
      {description && <Typography variant="body2">{description}</Typography>}
      {props.children}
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
            className={danger && classes.danger}
            disabled={disabled}
          >
            {props.action}
          </ActionButton>
        </>
      }
    >
      <form id={formId} className={classes.form} onSubmit={submit}>
        {obstacle ? <Notice tone="neutral" text={obstacle} /> : fields}
        {failure && <Refusal message={failure.message} />}
      </form>
    </Modal>
  );
}
