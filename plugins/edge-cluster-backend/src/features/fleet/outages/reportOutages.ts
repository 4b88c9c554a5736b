import type { LoggerService } from '@backstage/backend-plugin-api';
import type { NotificationService } from '@backstage/plugin-notifications-node';
import { normalizeOwner } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import { notify } from '../../../engine/announce';
import type {
  OutagesRow,
  OutageStore,
} from '../../../hosts/database/OutageStore';
import {
  allObjects,
  type Hosts,
  isListed,
  onePerId,
} from '../../../hosts/fleet';
import { hasCondition } from '../../../kube/objects';
import { clusterId, type EdgeCluster } from '../../../model/EdgeCluster';
import { errorMessage } from '../../../util/errorMessage';
import { sameJson } from '../../../util/json';
import { sleep, withTimeout } from '../../../util/timing';
import { type FleetState, nextOutages, type Site } from './nextOutages';
import { outageNotice } from './outageNotice';
import { isOver, type Outage, outagesText, parseOutages } from './outageRecord';

const DATABASE_MS = 5_000;
const SLOWEST_CHECK_MS = 10_000;
// Longer than a send may take, so that no backend repeats a notification that another is still sending.
const RESEND_MS = 20_000;

export interface OutageParts {
  hosts: Hosts;
  settings: Pick<Settings, 'admins' | 'catalog' | 'deviceGraceMs'>;
  outages: OutageStore;
  notifications: NotificationService;
  logger: LoggerService;
}

function siteOf(cluster: EdgeCluster): Site[] {
  const { metadata, spec, status } = cluster;
  if (
    !status?.devices ||
    (metadata.deletionTimestamp && !spec.deletionProtection)
  ) {
    return [];
  }
  const { total, ready, offline, alarmedAt = '' } = status.devices;
  return [
    {
      id: clusterId(cluster),
      name: metadata.name,
      owner: normalizeOwner(spec.owner),
      total,
      offline,
      alarmedAt: Date.parse(alarmedAt) || 0,
      isSlipping:
        total - ready > offline && hasCondition(cluster, 'ServerReady'),
    },
  ];
}

function fleetState({ hosts, settings }: OutageParts): FleetState {
  const all = allObjects(hosts);
  const isHostLost = [...hosts.values()].some(({ clusters }) => clusters.error);
  // The object that a move makes has no devices in its status at first.
  const moving = new Set(
    all.flatMap(({ object }) => (object.status?.work ? clusterId(object) : [])),
  );
  const sites = onePerId(all.filter(({ object }) => isListed(object, hosts)))
    .filter(({ host }) => !host.clusters.error)
    .flatMap(({ object }) => siteOf(object));
  return {
    now: Date.now(),
    graceMs: settings.deviceGraceMs,
    sites: new Map(sites.map(site => [site.id, site])),
    isUnknown: id => isHostLost || moving.has(id),
  };
}

/** Stores what is to be said before it is said, so that one backend says it, and another takes over if that one dies. */
async function tell(
  parts: OutageParts,
  ref: string,
  row: OutagesRow | undefined,
  fleet: FleetState,
): Promise<void> {
  const { outages: store, settings, notifications, logger } = parts;
  let revision = row?.revision;
  let stored = row ? parseOutages(row.state) : [];
  const save = async (outages: Outage[]): Promise<boolean> => {
    if (outages.length === 0 && revision) {
      await withTimeout(DATABASE_MS, store.remove(ref, revision));
    } else if (!sameJson(outages, stored)) {
      const saving = store.replace(ref, revision, outagesText(outages));
      revision = await withTimeout(DATABASE_MS, saving);
    }
    stored = outages;
    return revision !== undefined;
  };

  const isAdmin = settings.admins.includes(ref);
  const outages = nextOutages({ ref, isAdmin }, stored, fleet);
  const due = outages.find(({ sendAt = Infinity }) => sendAt <= fleet.now);
  const others = outages.filter(outage => outage !== due);
  const claim = due ? [{ ...due, sendAt: Date.now() + RESEND_MS }] : [];
  if (!(await save([...others, ...claim])) || !due) {
    return;
  }
  const notice = outageNotice(due, settings.catalog.namespace);
  if (await notify({ host: { logger }, notifications }, ref, notice)) {
    const told = isOver(due) ? [] : [{ ...due, sendAt: undefined }];
    await save([...others, ...told]);
  }
}

/** Sends the notifications that are due. */
export async function checkOutages(
  parts: OutageParts,
  signal: AbortSignal,
): Promise<void> {
  const rows = await withTimeout(DATABASE_MS, parts.outages.list());
  const byRecipient = new Map(rows.map(row => [row.recipient, row]));
  const fleet = fleetState(parts);
  const owners = [...fleet.sites.values()]
    .filter(({ offline }) => offline > 0)
    .flatMap(({ owner }) => owner ?? []);
  const { admins } = parts.settings;
  for (const ref of new Set([...admins, ...owners, ...byRecipient.keys()])) {
    if (!signal.aborted) {
      await tell(parts, ref, byRecipient.get(ref), fleet);
    }
  }
}

/** Tells owners and admins of offline devices until `signal` aborts. Every backend does, since an outage may span hosts. */
export async function reportOutages(
  parts: OutageParts,
  signal: AbortSignal,
): Promise<void> {
  const { settings, logger } = parts;
  const pauseMs = Math.min(settings.deviceGraceMs / 5, SLOWEST_CHECK_MS);
  for (let isFailing = false; !signal.aborted; ) {
    await sleep(pauseMs, signal);
    try {
      await (signal.aborted || checkOutages(parts, signal));
      isFailing = false;
    } catch (error) {
      if (!isFailing && !signal.aborted) {
        logger.warn(`Cannot report offline devices: ${errorMessage(error)}`);
      }
      isFailing = true;
    }
  }
}
