import type {
  AuditorService,
  AuditorServiceEvent,
} from '@backstage/backend-plugin-api';
import { toError } from '@backstage/errors';
import type {
  NotificationSendOptions,
  NotificationService,
} from '@backstage/plugin-notifications-node';
import { normalizeOwner } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import { Change, CONTROLLER_ACTOR, recordChange } from '../hosts/changeEvents';
import type { Host } from '../hosts/Host';
import { clusterId, EdgeCluster } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import { withTimeout } from '../util/timing';

export interface Announcers {
  host: Host;
  settings: Settings;
  auditor: AuditorService;
  notifications: NotificationService;
}

export interface Notice {
  title: string;
  description: string;
  topic: string;
  /** A notification replaces the cluster's earlier one with the same scope. */
  scope: string;
  /** A deleted cluster has no page, so the link goes to the fleet page, which lists deleted clusters. */
  isDeleted?: boolean;
  severity?: 'normal' | 'high';
}

export const FLEET_PAGE = '/edge-clusters';
const SEND_TIMEOUT_MS = 10_000;

/** Returns whether Backstage has taken the notification. */
export async function notify(
  {
    host,
    notifications,
  }: { host: Pick<Host, 'logger'>; notifications: NotificationService },
  entityRef: string | string[],
  payload: NotificationSendOptions['payload'],
): Promise<boolean> {
  const sending = notifications.send({
    recipients: { type: 'entity', entityRef },
    payload,
  });
  try {
    await withTimeout(SEND_TIMEOUT_MS, sending);
    return true;
  } catch (error) {
    host.logger.warn(
      `Cannot send the notification "${payload.title}": ${errorMessage(error)}`,
    );
    return false;
  }
}

export function notifyOwners(
  announcers: Announcers,
  cluster: EdgeCluster,
  { scope, isDeleted, severity, ...words }: Notice,
): Promise<boolean> {
  const { name } = cluster.metadata;
  const { namespace } = announcers.settings.catalog;
  const owner = normalizeOwner(cluster.spec.owner) ?? cluster.spec.owner;
  return notify(announcers, owner, {
    ...words,
    link: isDeleted ? FLEET_PAGE : `/catalog/${namespace}/resource/${name}`,
    severity: severity ?? (isDeleted ? 'normal' : 'high'),
    scope: `${clusterId(cluster)}/${scope}`,
  });
}

type Audited = Change & { eventId: string };

function beginEvent(
  auditor: AuditorService,
  cluster: EdgeCluster,
  { eventId, did }: Audited,
): Promise<AuditorServiceEvent> {
  return auditor.createEvent({
    eventId,
    severityLevel: 'high',
    meta: {
      caller: CONTROLLER_ACTOR,
      cluster: cluster.metadata.name,
      clusterId: clusterId(cluster),
      change: did,
    },
  });
}

/** Tells the auditor and the cluster's events how something that the controller did has ended. */
export async function recordOutcome(
  { host, auditor }: Announcers,
  cluster: EdgeCluster,
  { failure, ...change }: Audited & { failure?: string },
): Promise<void> {
  const event = await beginEvent(auditor, cluster, change);
  await (failure ? event.fail({ error: new Error(failure) }) : event.success());
  await recordChange(host, cluster, CONTROLLER_ACTOR, change);
}

/** Tells the auditor before `work` begins, and the cluster's events once it has succeeded. */
export async function audited<T>(
  { host, auditor }: Pick<Announcers, 'host' | 'auditor'>,
  cluster: EdgeCluster,
  change: Audited,
  work: () => Promise<T>,
): Promise<T> {
  const event = await beginEvent(auditor, cluster, change);
  let result: T;
  try {
    result = await work();
  } catch (error) {
    await event.fail({ error: toError(error) });
    throw error;
  }
  await event.success();
  await recordChange(host, cluster, CONTROLLER_ACTOR, change);
  return result;
}

/** A time as a notification shows it, such as "1 Feb 2027, 09:30 UTC". The reader's time zone is not known. */
export function formatTime(time: string): string {
  const style = {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone: 'UTC',
  } as const;
  return `${new Date(time).toLocaleString('en-GB', style)} UTC`;
}
