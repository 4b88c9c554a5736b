import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Notice } from '../../../components/common/Notice';
import { useTranslation } from '../../../translation';
import { formatAge } from '../../../utils/formatAge';
import { formatTime } from '../../../utils/formatTime';
import { adviceFor, statusTone } from '../../../components/states/adviceFor';

const DAY_MS = 86_400_000;

/** Warns once a cluster expires in a day or less. */
export function ExpiryNotice({
  cluster,
}: {
  cluster: Cluster;
}): JSX.Element | null {
  const { t } = useTranslation();
  const { expiresAt, deletionProtection, status } = cluster;
  const leftMs = expiresAt ? Date.parse(expiresAt) - Date.now() : Infinity;
  // The backend's condition counts even if the browser's clock disagrees.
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
      detail={t(deletionProtection ? 'expiry.protected' : 'expiry.unprotected')}
    />
  );
}

/** Why a cluster is not Ready, and what to do about it. Sleep is not shown as a fault. */
export function PhaseNotice(props: {
  cluster: Cluster;
  mayWake: boolean;
}): JSX.Element | null {
  const { t } = useTranslation();
  const { status } = props.cluster;
  const { phase, message, operation } = status;
  if (phase === 'Sleeping') {
    return (
      <Notice
        tone="neutral"
        text={t('states.asleep.title')}
        detail={t(props.mayWake ? 'states.asleep.kept' : 'states.asleep.hint')}
      />
    );
  }
  const advice = adviceFor(status);
  // An operation has a notice of its own.
  if (!message || (message === operation?.message && !advice)) {
    return null;
  }
  return (
    <Notice
      tone={statusTone(status)}
      text={message}
      detail={advice && t('overview.advice', { advice: t(`advice.${advice}`) })}
    />
  );
}

/** A cluster stays Ready while its devices are offline, since its API works. */
export function OfflineNotice({
  cluster,
}: {
  cluster: Cluster;
}): JSX.Element | null {
  const { t } = useTranslation();
  const { offline, total, offlineSince } = cluster.status.devices ?? {};
  return offline && offlineSince ? (
    <Notice
      tone={offline === total ? 'error' : 'warning'}
      text={t('devices.offlineOf', { count: offline, total: String(total) })}
      detail={t('devices.offlineAdvice', { since: formatTime(offlineSince) })}
    />
  ) : null;
}

const ALWAYS = ['CaValid', 'ConfigCurrent'];
// These conditions are about pods and the API, which a sleeping cluster lacks.
const WHILE_AWAKE = [
  'SpreadOverNodes',
  'DatastoreChecked',
  'WebhooksAnswer',
  'WorkerVolumesRemoved',
];

/** The conditions that deserve attention but do not keep a cluster from being Ready. */
export function Warnings({ cluster }: { cluster: Cluster }): JSX.Element {
  const types = cluster.sleeping ? ALWAYS : [...ALWAYS, ...WHILE_AWAKE];
  return (
    <>
      {cluster.status.conditions
        .filter(
          ({ type, status }) => status === 'False' && types.includes(type),
        )
        .map(({ type, reason, message }) => (
          <Notice key={type} tone="warning" text={message || reason} />
        ))}
    </>
  );
}
