import type { ClusterStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { KnownNode, NodeRecord } from './nodeRecord';
import { MAX_NODES, type Sighting } from './NodeWatch';
import type { SeenNode } from './seenNode';

// A restored or woken cluster shows a dead node as Ready until its controller manager has started and waited 50 s.
const UNPROVEN_READY_MS = 120_000;
// A backend that has just started cannot know whether the cluster has just started too.
const SETTLE_MS = 60_000;

export interface Moment {
  now: number;
  graceMs: number;
  /** When this backend began to follow the cluster. */
  followedSince: number;
  /** The cluster's status, which stands in for a record that was lost with the database. */
  devices?: ClusterStatus['devices'];
  /** The cluster's last operation. */
  operationId?: string;
}

interface Timed extends Moment {
  contactSince: number;
}

/** When time alone will change the node: it goes offline, or it has been back for long enough. */
function dueAt(node: KnownNode, moment: Timed): number {
  const { graceMs, contactSince, followedSince } = moment;
  if (node.upSince !== undefined) {
    const isUnproven = node.offlineAt && node.upSince <= contactSince;
    const heldMs = Math.max(graceMs / 5, isUnproven ? UNPROVEN_READY_MS : 0);
    return Math.max(node.upSince, contactSince) + heldMs;
  }
  if (
    node.downSince === undefined ||
    node.offlineAt ||
    node.type !== 'device'
  ) {
    return Infinity;
  }
  // Only time in which the cluster was in reach counts against a device.
  return Math.max(
    Math.max(node.downSince, contactSince) + graceMs,
    followedSince + Math.min(graceMs, SETTLE_MS),
  );
}

function nextNode(
  { transitionAt: _, ...seen }: SeenNode,
  before: Partial<KnownNode> | undefined,
  moment: Timed,
): KnownNode {
  const { now } = moment;
  if (seen.ready && before?.downSince === undefined) {
    return seen;
  }
  const node = {
    ...seen,
    downSince: before?.downSince ?? now,
    upSince: seen.ready ? before?.upSince ?? now : undefined,
    offlineAt: seen.type === 'device' ? before?.offlineAt : undefined,
  };
  if (now < dueAt(node, moment)) {
    return node;
  }
  return seen.ready ? seen : { ...node, offlineAt: now };
}

/** What can be told of a node's past when there is no record. */
function guessPast(
  { ready, transitionAt = '' }: SeenNode,
  { now, devices }: Moment,
): Partial<KnownNode> | undefined {
  const downSince = Math.min(Date.parse(transitionAt) || now, now);
  const alarmedAt = Date.parse(devices?.alarmedAt ?? '');
  const offlineAt = downSince <= alarmedAt ? alarmedAt : undefined;
  return ready ? undefined : { downSince, offlineAt };
}

/** A rotation or a restore takes the Nodes of devices that nobody has retired. Those are down until they enrol again. */
function missingDevices(
  before: NodeRecord | undefined,
  { nodes: seen, truncated }: Sighting,
  { operationId }: Moment,
): SeenNode[] {
  // A list that is cut does not show whether a device is gone.
  if (!before || truncated) {
    return [];
  }
  const names = new Set(seen.map(({ name }) => name));
  const followsOperation = operationId !== before.operationId;
  return before.nodes
    .filter(
      ({ name, type, missing }) =>
        type === 'device' && !names.has(name) && (missing || followsOperation),
    )
    .slice(0, MAX_NODES - seen.length)
    .map(({ downSince: _, upSince: __, offlineAt: ___, ...node }) => ({
      ...node,
      ready: false,
      missing: true,
    }));
}

/** The record after a look at the cluster, and when time alone will next change it. */
export function nextRecord(
  before: NodeRecord | undefined,
  sighting: Sighting,
  moment: Moment,
): { record: NodeRecord; dueAt: number } {
  const contactSince = before?.contactSince ?? moment.now;
  const timed = { ...moment, contactSince };
  // A node is known by its name, so a device that registers again has not thereby come back.
  const known = new Map(before?.nodes.map(node => [node.name, node]));
  const all = [...sighting.nodes, ...missingDevices(before, sighting, moment)];
  const nodes = all.map(node =>
    nextNode(
      node,
      before ? known.get(node.name) : guessPast(node, moment),
      timed,
    ),
  );
  return {
    record: {
      formatVersion: 1,
      nodes,
      truncated: sighting.truncated,
      observedAt: moment.now,
      contactSince,
      operationId: moment.operationId,
    },
    dueAt: Math.min(...nodes.map(node => dueAt(node, timed))),
  };
}

/** The record's part of the cluster's status. It names no device, since everyone who may list the cluster can read it. */
export function devicesStatus({
  nodes,
}: NodeRecord): NonNullable<ClusterStatus['devices']> {
  const devices = nodes.filter(({ type }) => type === 'device');
  const offline = devices.filter(({ offlineAt }) => offlineAt);
  const times = (key: 'downSince' | 'offlineAt'): number[] =>
    offline.flatMap(node => node[key] ?? []);
  return {
    total: devices.length,
    ready: devices.filter(({ ready }) => ready).length,
    offline: offline.length,
    ...(offline.length > 0 && {
      offlineSince: new Date(Math.min(...times('downSince'))).toISOString(),
      alarmedAt: new Date(Math.max(...times('offlineAt'))).toISOString(),
    }),
  };
}
