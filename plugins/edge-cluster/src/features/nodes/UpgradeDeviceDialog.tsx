import { useApi } from '@backstage/core-plugin-api';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useCluster } from '../../hooks/useCluster';
import { useTranslation } from '../../translation';
import { FormDialog } from '../../components/common/FormDialog';
import type { UpgradeChoice } from './UpgradeButton';

export function UpgradeDeviceDialog(
  props: UpgradeChoice & { clusterName: string; onClose(): void },
): JSX.Element {
  const { clusterName, node, verb, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const version = useCluster().value?.version ?? '';
  return (
    <FormDialog
      title={t(`upgradeDevice.${verb}.title`, { node })}
      description={t(`upgradeDevice.${verb}.description`, { version })}
      action={t(`upgradeDevice.${verb}.confirm`)}
      failedText={t(`upgradeDevice.${verb}.failed`)}
      submit={() =>
        verb === 'start'
          ? api.upgradeNode(clusterName, node)
          : api.cancelNodeUpgrade(clusterName, node)
      }
      onClose={onClose}
    />
  );
}
