import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { useTranslation } from '../../../translation';
import { formatBytes } from '../../../utils/formatBytes';
import { formatDate } from '../../../utils/formatTime';
import { FactValue } from './FactValue';

const NEARLY_FULL = 0.8;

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

/** How many of a cluster's servers or workers are ready. */
function Count(props: {
  cluster: Cluster;
  desired: number;
  ready: number;
}): JSX.Element {
  const { cluster, desired, ready } = props;
  const { t } = useTranslation();
  if (cluster.status.phase === 'Sleeping') {
    return <>{t('overview.asleep')}</>;
  }
  const counts = { ready: String(ready), desired: String(desired) };
  return <>{ready === desired ? ready : t('overview.someReady', counts)}</>;
}

export function Servers({ cluster }: { cluster: Cluster }): JSX.Element {
  const { servers, phase } = cluster.status;
  const counts = servers ?? {
    desired: cluster.servers,
    ready: phase === 'Ready' ? cluster.servers : 0,
  };
  return <Count cluster={cluster} {...counts} />;
}

export function Workers({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
  const { count = 0, autoscale, shared } = cluster.workers;
  if (shared) {
    return (
      <FactValue note={t('overview.sharedNodesNote')}>
        {t('overview.sharedNodes')}
      </FactValue>
    );
  }
  const counts = cluster.status.workers ?? {
    desired: autoscale?.min ?? count,
    ready: 0,
  };
  const bounds =
    autoscale &&
    t('overview.autoscale', {
      min: String(autoscale.min),
      max: String(autoscale.max),
    });
  return (
    <FactValue note={bounds}>
      {count || autoscale || counts.ready ? (
        <Count cluster={cluster} {...counts} />
      ) : (
        0
      )}
    </FactValue>
  );
}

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
