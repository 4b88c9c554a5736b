import type { NotificationService } from '@backstage/plugin-notifications-node';
import type { HostChecker } from './checks/HostChecker';
import type { Settings } from '../../config/readSettings';
import { hasCondition } from '../../kube/objects';
import { lacksRoom } from '../../kube/scheduling';
import { errorMessage } from '../../util/errorMessage';
import { sleep, untilAborted } from '../../util/timing';
import { notify } from '../../engine/announce';

const LOOK_EVERY_MS = 2_000;
const ROOM_EVERY_MS = 60_000;
// A restart of the host's API, or of a node, passes within this.
const LASTING_MS = 30_000;
const MANY = { count: 3, share: 0.25 };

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

const WELL: Health = {
  state: 'is well again',
  description: 'It answers, it has room, and few or none of its clusters fail.',
};

async function healthOf(checker: HostChecker): Promise<Health> {
  const { error } = checker.host.clusters;
  if (error) {
    return {
      state: 'cannot be reached',
      description: `Its clusters may still run, but cannot be changed or repaired: ${errorMessage(
        error,
      )}`,
    };
  }
  const clusters = checker.host.clusters
    .list()
    .filter(({ spec }) => !spec.sleeping);
  const failing = clusters.filter(({ status }) =>
    ['Degraded', 'Failed'].includes(status?.phase ?? ''),
  );
  if (failing.length >= Math.max(MANY.count, clusters.length * MANY.share)) {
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
  return description ? { state: 'is full', description } : WELL;
}

/** Tells the admins of each lasting change in a host's health. Every backend does, since a lost host has no leader. */
export async function monitorHost(
  { checker, settings: { admins }, notifications }: MonitorParts,
  signal: AbortSignal,
): Promise<void> {
  const { host } = checker;
  let told = WELL.state;
  let seen = { state: told, since: 0 };
  while (admins.length > 0 && !signal.aborted) {
    await sleep(LOOK_EVERY_MS, signal);
    // A host that cannot be read soon shows as lost.
    const health = await untilAborted(healthOf(checker), signal).catch(
      () => undefined,
    );
    if (health && health.state !== seen.state) {
      seen = { state: health.state, since: Date.now() };
    }
    if (
      health &&
      seen.state !== told &&
      Date.now() - seen.since >= LASTING_MS
    ) {
      const isSent = await notify({ host, notifications }, admins, {
        title: `The host ${host.name} ${health.state}`,
        description: health.description,
        topic: 'Host health',
        severity: health === WELL ? 'normal' : 'high',
        // A notification takes the place of the last one in its scope, so several backends' make one.
        scope: `host/${host.name}`,
      });
      told = isSent ? seen.state : told;
      seen.since = Date.now();
    }
  }
}
