import type { Failure } from '../../api/Failure';
import { useTranslation } from '../../translation';
import { ActionButton } from '../common/ActionButton';
import { Modal } from '../common/Modal';
import { obstacleOf } from './Obstacle';
import { ObstacleView } from './ObstacleView';

/** Stands in for a dialog until the form's initial values have loaded. */
export function PendingDialog(props: {
  title: string;
  failure?: Failure;
  onClose(): void;
}): JSX.Element {
  const { title, failure, onClose } = props;
  const { t } = useTranslation();
  return (
    <Modal
      title={title}
      onClose={onClose}
      actions={
        <ActionButton onClick={onClose}>{t('dialog.cancel')}</ActionButton>
      }
    >
      <ObstacleView {...obstacleOf(failure)} />
    </Modal>
  );
}
