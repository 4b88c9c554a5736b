import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { formatDate } from '../../../utils/formatTime';
import { FactValue } from './FactValue';

export function Certificates({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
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
