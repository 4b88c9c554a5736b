import type { DeviceUpgrade } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../translation';
import { Hint } from '../../components/common/Hint';
import { StatusLabel } from '../../components/common/StatusLabel';
import type { Tone } from '../../components/common/tones';

const TONES: Partial<Record<DeviceUpgrade['phase'], Tone>> = {
  Waiting: 'warning',
  Succeeded: 'ok',
  Failed: 'error',
  Cancelled: 'neutral',
};

/** How far a device's upgrade is, or how it has ended. */
export function UpgradeProgress(props: {
  upgrade: DeviceUpgrade;
}): JSX.Element {
  const { phase, message, to } = props.upgrade;
  const { t } = useTranslation();
  return (
    <div>
      <StatusLabel tone={TONES[phase] ?? 'busy'}>
        {t(`upgradeDevice.phases.${phase}`, { to })}
      </StatusLabel>
      {phase !== 'Succeeded' && <Hint>{message}</Hint>}
    </div>
  );
}
