import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { formatAge } from '../../../utils/formatAge';
import { Notice } from '../../../components/common/Notice';

const DAY_MS = 86_400_000;

/** Speaks up once a cluster has a day or less to live. */
export function ExpiryNotice({
  cluster,
}: {
  cluster: Cluster;
}): JSX.Element | null {
  const { t } = useTranslation();
  const { expiresAt, deletionProtection, status } = cluster;
  const leftMs = expiresAt ? Date.parse(expiresAt) - Date.now() : Infinity;
  // The backend's word holds even where the browser's clock disagrees.
  const kept = status.conditions.find(
    condition =>
      condition.type === 'NotExpired' && condition.status === 'False',
  );
  if (!kept && leftMs > DAY_MS) {
    return null;
  }
  const text =
    kept || leftMs <= 0
      ? t('expiry.past')
      : t('expiry.soon', { left: formatAge(leftMs) });
  return (
    <Notice
      tone="warning"
      text={text}
      detail={
        kept?.message ||
        t(deletionProtection ? 'expiry.protected' : 'expiry.unprotected')
      }
    />
  );
}
