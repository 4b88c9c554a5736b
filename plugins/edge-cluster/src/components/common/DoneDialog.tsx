import type { ReactNode } from 'react';
import { useTranslation } from '../../translation';
import { ActionButton } from './ActionButton';
import { Modal } from './Modal';

/** Replaces a form's dialog to report the result of its request. */
export function DoneDialog(props: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): JSX.Element {
  const { t } = useTranslation();
  return (
    <Modal
      {...props}
      actions={
        <ActionButton
          variant="contained"
          color="primary"
          onClick={props.onClose}
        >
          {t('dialog.done')}
        </ActionButton>
      }
    />
  );
}
