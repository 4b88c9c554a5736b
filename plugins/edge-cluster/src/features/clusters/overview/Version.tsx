import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { formatDate } from '../../../utils/formatTime';
import { FactValue } from './FactValue';

export function Version({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
  const { version: wanted, sleeping, status } = cluster;
  const running = status.version ?? wanted;
  if (running === wanted) {
    const { endOfSupport: day } = status;
    const hasEnded = Date.parse(`${day}T23:59:59Z`) < Date.now();
    const note =
      day &&
      t(hasEnded ? 'overview.supportEnded' : 'overview.supportEnds', {
        day: formatDate(day),
      });
    return <FactValue note={note}>{wanted}</FactValue>;
  }
  return (
    <FactValue
      note={t(sleeping ? 'overview.upgradeWaits' : 'overview.upgrading')}
    >
      {running} → {wanted}
    </FactValue>
  );
}
