import type {
  ClusterSpec,
  Loss,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import { apiPortOf } from '../distributions/planOf';
import { type EdgeCluster, hasSharedNodes } from '../model/EdgeCluster';
import type { Holdings } from '../model/holdings';
import { podName } from '../model/names';
import { mostWorkers } from '../model/specRules';

export interface Transition {
  object: EdgeCluster;
  before: ClusterSpec;
  after: ClusterSpec;
  settings: Settings;
  /** Called only if the change could lose something. Gives undefined if the cluster cannot be asked. */
  holdings(): Promise<Holdings | undefined>;
  /** Called only for a cluster with shared nodes. Gives the claims whose data is on its host. */
  hostClaims(): Promise<string[]>;
}

export function mixedNodes(name: string): Loss {
  return {
    kind: 'Network',
    name,
    message:
      'Devices usually cannot route to worker pods, so Services, DNS included, would fail between the two. Give a cluster one kind of node.',
  };
}

function deletion({ object: { metadata }, before, after }: Transition): Loss[] {
  const isPastExpiry = Date.parse(after.expiresAt ?? '') <= Date.now();
  if (
    !before.deletionProtection ||
    after.deletionProtection ||
    !(isPastExpiry || metadata.deletionTimestamp)
  ) {
    return [];
  }
  const cause = metadata.deletionTimestamp
    ? 'its object has been deleted on the host'
    : `it expired at ${after.expiresAt}. To keep it, also set a later expiry`;
  const message = `The cluster would be deleted at once, since ${cause}.`;
  return [{ kind: 'Cluster', name: metadata.name, message }];
}

async function volumes(transition: Transition): Promise<Loss[]> {
  const { object, before, after, holdings } = transition;
  const isMove = after.host !== before.host;
  const staying = isMove ? 0 : mostWorkers(after);
  // A stopped worker may have kept its volume, which a move would also lose.
  const present =
    isMove && object.status?.workers ? Infinity : mostWorkers(before);
  if (staying >= present) {
    return [];
  }
  const held = (await holdings())?.volumes;
  if (!held) {
    // After a scale-down the controller keeps any volume that holds data, but a move cannot keep it.
    const message =
      'The cluster cannot list its volumes, and any data on its workers would be lost.';
    return isMove
      ? [{ kind: 'Volume', name: object.metadata.name, message }]
      : [];
  }
  return held
    .filter(({ worker }) => worker >= staying)
    .map(({ worker, claim }) => {
      const pod = podName('worker', worker);
      const message = `The data of the volume ${claim} is on ${pod}, and would be deleted with it. No backup holds it.`;
      return { kind: 'Volume', name: claim, message };
    });
}

async function hostVolumes(transition: Transition): Promise<Loss[]> {
  const { object, before, after, hostClaims } = transition;
  if (after.host === before.host || !hasSharedNodes(object)) {
    return [];
  }
  return (await hostClaims()).map(claim => ({
    kind: 'Volume',
    name: claim,
    message: `The data of the volume ${claim} is on the host "${before.host}", and would be deleted there. No backup holds it.`,
  }));
}

/** Whether the URL that devices are given stops leading to the cluster. */
function losesEndpoint(transition: Transition): boolean {
  const { object, before, after, settings } = transition;
  const [from, to] = [before, after].map(spec => {
    const profile = settings.profiles.get(spec.profile);
    return {
      ...spec.exposure,
      port: profile && apiPortOf(profile, object.status?.defaultApiPort),
    };
  });
  return (
    from.type !== to.type ||
    (from.hostname ?? to.hostname) !== to.hostname ||
    (to.type === 'LoadBalancer' && (from.port ?? to.port) !== to.port) ||
    (after.host !== before.host && (!to.hostname || to.type === 'NodePort'))
  );
}

async function devices(transition: Transition): Promise<Loss[]> {
  const { object, before, after, holdings } = transition;
  const { metadata, status } = object;
  const strandsAll = losesEndpoint(transition);
  if (!status?.deviceAddress || (!strandsAll && after.host === before.host)) {
    return [];
  }
  const known = (await holdings())?.devices;
  if (!known) {
    const message =
      'The cluster cannot list its devices, and any that it has would lose its address.';
    return strandsAll ? [{ kind: 'Device', name: metadata.name, message }] : [];
  }
  return known
    .filter(
      ({ joinedAt }) =>
        strandsAll ||
        Date.parse(joinedAt) < Date.parse(status.endpointSince ?? ''),
    )
    .map(({ name }) => ({
      kind: 'Device',
      name,
      message: `The device ${name} would lose the address that it joined at, and must be joined again.`,
    }));
}

async function network(transition: Transition): Promise<Loss[]> {
  const { object, before, after, holdings } = transition;
  const getsWorkers = mostWorkers(before) === 0 && mostWorkers(after) > 0;
  return getsWorkers && (await holdings())?.devices.length
    ? [mixedNodes(object.metadata.name)]
    : [];
}

/** What a change of the spec, or a move, would destroy or cut off without naming it. */
export async function lossesIn(transition: Transition): Promise<Loss[]> {
  const rules = [deletion, volumes, hostVolumes, devices, network];
  return (await Promise.all(rules.map(rule => rule(transition)))).flat();
}
