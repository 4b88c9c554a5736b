import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { ReactNode } from 'react';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from './ActionButton';
import { Modal } from './Modal';

/** Takes the place of a dialog whose request has left something to say. */
export function DoneDialog(props: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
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
