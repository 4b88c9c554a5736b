import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterTranslationRef } from '../../../translation';
import { formatDate } from '../../../utils/formatTime';
import { FactValue } from './FactValue';

export function Certificates({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const { certificates } = cluster.status;
  if (!certificates) {
    return <>–</>;
  }
  const note = t('overview.renewal', {
    renewal: formatDate(certificates.renewsAt),
    ca: formatDate(certificates.caExpiresAt),
  });
  return (
    <FactValue note={note}>{formatDate(certificates.expiresAt)}</FactValue>
  );
}
