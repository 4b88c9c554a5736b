import type { NotificationService } from '@backstage/plugin-notifications-node';
import type { HostChecker } from './checks/HostChecker';
import type { Settings } from '../../config/readSettings';
import { hasCondition } from '../../kube/objects';
import { lacksRoom } from '../../kube/scheduling';
import { errorMessage } from '../../util/errorMessage';
import { sleep, untilAborted } from '../../util/timing';
import { notify } from '../../engine/announce';
import { isAsleep } from '../../model/EdgeCluster';

const CHECK_EVERY_MS = 2_000;
const ROOM_EVERY_MS = 60_000;
// A restart of the host's API, or of a node, passes within this.
const LASTING_MS = 30_000;
const MANY_FAILING = { count: 3, share: 0.25 };

export interface MonitorParts {
  checker: HostChecker;
  settings: Settings;
  notifications: NotificationService;
}

interface Health {
  /** Completes "The host …". */
  state: string;
  description: string;
}

const HEALTHY: Health = {
  state: 'is well again',
  description: 'It answers, it has room, and few or none of its clusters fail.',
};

async function healthOf(checker: HostChecker): Promise<Health> {
  const { error } = checker.host.clusters;
  if (error) {
    const cause = errorMessage(error);
    return {
      state: 'cannot be reached',
      description: `Its clusters may still run, but cannot be changed or repaired: ${cause}`,
    };
  }
  const clusters = checker.host.clusters
    .list()
    .filter(cluster => !isAsleep(cluster));
  const failing = clusters.filter(({ status }) =>
    ['Degraded', 'Failed'].includes(status?.phase ?? ''),
  );
  if (
    failing.length >=
    Math.max(MANY_FAILING.count, clusters.length * MANY_FAILING.share)
  ) {
    const [{ metadata, status }] = failing;
    return {
      state: 'has many failing clusters',
      description: `${failing.length} of ${clusters.length} are Degraded or Failed. ${metadata.name} says: ${status?.message}`,
    };
  }
  const room = await checker.room(ROOM_EVERY_MS);
  // A host that may grow is full only once a pod has waited in vain.
  const stuck = failing.find(
    each => hasCondition(each, 'Stalled') && lacksRoom(each.status?.message),
  );
  const description =
    room.status === 'Fail' ? room.message : stuck?.status?.message;
  return description ? { state: 'is full', description } : HEALTHY;
}

/** Notifies admins of lasting changes in a host's health. Every backend does, as a lost host has no leader. */
export async function monitorHost(
  { checker, settings: { admins }, notifications }: MonitorParts,
  signal: AbortSignal,
): Promise<void> {
  const { host } = checker;
  let notified = HEALTHY.state;
  let seen = { state: notified, since: 0 };
  while (admins.length > 0 && !signal.aborted) {
    await sleep(CHECK_EVERY_MS, signal);
    // A failed check is skipped, since an unreadable host is soon reported as unreachable.
    const health = await untilAborted(healthOf(checker), signal).catch(
      () => undefined,
    );
    if (health && health.state !== seen.state) {
      seen = { state: health.state, since: Date.now() };
    }
    if (
      health &&
      seen.state !== notified &&
      Date.now() - seen.since >= LASTING_MS
    ) {
      const isSent = await notify({ host, notifications }, admins, {
        title: `The host ${host.name} ${health.state}`,
        description: health.description,
        topic: 'Host health',
        severity: health === HEALTHY ? 'normal' : 'high',
        // A notification replaces the last one in its scope, so several backends produce only one.
        scope: `host/${host.name}`,
      });
      notified = isSent ? seen.state : notified;
      seen.since = Date.now();
    }
  }
}
