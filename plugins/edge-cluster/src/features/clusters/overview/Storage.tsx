import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { formatBytes } from '../../../utils/formatBytes';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { FactValue } from './FactValue';

const NEARLY_FULL = 0.8;

/** The volume's size, and how much of its quota the datastore has used. */
export function Storage({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
  const { storage, status } = cluster;
  const volume = storage.ephemeral ? t('overview.ephemeral') : storage.size;
  if (status.datastore?.sizeBytes === undefined) {
    return <>{volume}</>;
  }
  const { sizeBytes, quotaBytes } = status.datastore;
  const usage = t('overview.datastore', {
    size: formatBytes(sizeBytes),
    quota: formatBytes(quotaBytes),
  });
  const note =
    sizeBytes < quotaBytes * NEARLY_FULL ? (
      usage
    ) : (
      <StatusLabel tone={sizeBytes < quotaBytes ? 'warning' : 'error'}>
        {usage}
      </StatusLabel>
    );
  return <FactValue note={note}>{volume}</FactValue>;
}
