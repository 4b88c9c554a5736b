import {
  hasUpgradeEnded,
  mayCancelUpgrade,
  type NodeRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../translation';
import { RowButton } from '../../components/table';

export interface UpgradeChoice {
  node: string;
  verb: 'start' | 'cancel';
}

export function isUpgrading({ upgrade }: NodeRow): boolean {
  return Boolean(upgrade && !hasUpgradeEnded(upgrade));
}

/** Starts the upgrade of a device that is behind, or cancels one that can still be cancelled. */
export function UpgradeButton(props: {
  node: NodeRow;
  onChoose(choice: UpgradeChoice): void;
}): JSX.Element | null {
  const { name: node, type, lag, upgrade } = props.node;
  const { t } = useTranslation();
  const mayCancel = upgrade && mayCancelUpgrade(upgrade);
  const mayStart = type === 'device' && lag && !isUpgrading(props.node);
  const verb = mayCancel ? 'cancel' : 'start';
  return mayCancel || mayStart ? (
    <RowButton
      aria-label={t(`upgradeDevice.${verb}.actionOn`, { node })}
      onClick={() => props.onChoose({ node, verb })}
    >
      {t(`upgradeDevice.${verb}.action`)}
    </RowButton>
  ) : null;
}
