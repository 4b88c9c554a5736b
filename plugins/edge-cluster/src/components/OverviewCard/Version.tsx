import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterTranslationRef } from '../../translation';
import { FactValue } from './FactValue';

export function Version({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { version: wanted, sleeping, status } = cluster;
  const running = status.version ?? wanted;
  if (running === wanted) {
    return <>{wanted}</>;
  }
  return (
    <FactValue
      note={t(sleeping ? 'overview.upgradeWaits' : 'overview.upgrading')}
    >
      {running} → {wanted}
    </FactValue>
  );
}
