import { type ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostConfig } from '../../../config/hostSchema';
import type { Profile } from '../../../config/profileSchema';
import { SERVER_PARTS } from '../../../distributions';
import { amountOf } from '../../../distributions/common/resources';
import { SYNCER_REQUESTS } from '../../../distributions/common/syncer';
import type { Host } from '../../../hosts/Host';
import type { HostFacts, HostPod } from '../../../hosts/HostFacts';
import { clusterNamespace, isAsleep } from '../../../model/EdgeCluster';
import { podName, type Component } from '../../../model/names';
import { MIB } from '../../../util/units';
import {
  type Candidate,
  fail,
  pass,
  residents,
  unreadable,
  type Verdict,
  warn,
} from './Check';
import { FreeRoom } from './FreeRoom';

const WITHOUT_CLOUD = ['k3s', 'rke2', 'kind'];

export function isOnCloud({ nodes = [] }: HostFacts): boolean {
  return nodes.some(
    ({ provider }) => provider && !WITHOUT_CLOUD.includes(provider),
  );
}

/** A host on a cloud may add a node for a pod that fits nowhere. */
export function mayGrow({ config }: Host, facts: HostFacts): boolean {
  return config.whenFull ? config.whenFull === 'wait' : isOnCloud(facts);
}

/** The pods that a cluster runs while it is awake, without those that the autoscaler or the syncer adds. */
function podsFor(
  spec: ClusterSpec,
  profile: Profile,
  { workerPods }: HostConfig,
): HostPod[] {
  const { resources, limitRange } = profile;
  const pods = (
    component: Component,
    count: number,
    parts: Array<keyof typeof resources>,
  ): HostPod[] => {
    const [cpu, memory] = ['cpu', 'memory'].map(resource =>
      parts.reduce((sum, part) => {
        const { requests, limits } = resources[part];
        const amount =
          requests?.[resource] ??
          limits?.[resource] ??
          limitRange.defaultRequest[resource];
        return sum + amountOf(amount);
      }, 0),
    );
    return Array.from({ length: count }, (_, ordinal) => ({
      name: podName(component, ordinal),
      placement: component === 'worker' ? workerPods : profile,
      requests: { cpu, memory },
    }));
  };
  const { shared } = spec.workers;
  const serverParts = SERVER_PARTS[spec.distribution].filter(
    part => !shared || (part !== 'scheduler' && part !== 'tunnel'),
  );
  const syncer = {
    name: podName('syncer', 0),
    placement: profile,
    requests: {
      cpu: amountOf(SYNCER_REQUESTS.cpu),
      memory: amountOf(SYNCER_REQUESTS.memory),
    },
  };
  return [
    ...pods('server', spec.servers, serverParts),
    ...(shared ? [syncer] : []),
    ...pods('datastore', spec.servers, ['datastore']),
    ...pods('worker', spec.workers.count ?? spec.workers.autoscale?.min ?? 0, [
      'worker',
    ]),
  ];
}

/** The free resources once every existing cluster has all its pods, scheduled yet or not. */
function roomLeft(candidate: Candidate): FreeRoom {
  const { host, facts } = candidate;
  const { nodes = [], pods = [] } = facts;
  const leaving = new Set(
    host.clusters
      .all()
      .filter(({ metadata }) => metadata.deletionTimestamp)
      .map(clusterNamespace),
  );
  const running = pods.filter(
    ({ nodeName, namespace = '' }) => nodeName && !leaving.has(namespace),
  );
  const room = new FreeRoom(nodes, running);
  const placed = new Set(
    running.map(({ namespace, name }) => `${namespace}/${name}`),
  );
  for (const { cluster, spec, profile } of residents(candidate)) {
    const namespace = clusterNamespace(cluster);
    if (profile && !isAsleep(cluster) && !leaving.has(namespace)) {
      podsFor(spec, profile, host.config)
        .filter(({ name }) => !placed.has(`${namespace}/${name}`))
        .forEach(pod => room.place(pod));
    }
  }
  return room;
}

export function checkRoom(candidate: Candidate): Verdict {
  const { host, facts, spec, profile, isWarm } = candidate;
  if (spec.sleeping) {
    return pass('A cluster that sleeps needs no room.');
  }
  if (!facts.nodes || !facts.pods) {
    return unreadable('nodes and pods');
  }
  const room = roomLeft(candidate);
  const unplaced = podsFor(spec, profile, host.config)
    .filter(({ name }) => !isWarm || name.startsWith('worker'))
    .find(pod => !room.place(pod));
  if (!unplaced) {
    return pass('The host has room for one more cluster.');
  }
  const { name, requests } = unplaced;
  const placedBy = name.startsWith('worker')
    ? 'workerPods'
    : `the profile "${spec.profile}"`;
  const cpu = Math.round(requests.cpu * 1000);
  const memory = Math.ceil(requests.memory / MIB);
  const message =
    room.nodesFor(unplaced).length === 0
      ? `No ready node of the host suits the pod ${name}. Add one, or change the nodeSelector and tolerations of ${placedBy}.`
      : `No node of the host has ${cpu}m of CPU and ${memory}Mi of memory left for the pod ${name}. Add a node, or delete clusters or put them to sleep.`;
  return mayGrow(host, facts)
    ? warn(`${message} A new cluster waits for the host to add a node.`)
    : fail(message);
}

/**
 * Whether a running pod's replacement would be scheduled. Pending pods of equal or higher priority go first.
 * With `staysOnNode`, a volume ties the pod to its present node.
 */
export function canReplace(
  host: Host,
  facts: HostFacts,
  { namespace, name, requests, placement }: HostPod,
  staysOnNode: boolean,
): boolean {
  const { nodes, pods = [] } = facts;
  const old = pods.find(
    pod => pod.namespace === namespace && pod.name === name,
  );
  if (!nodes || !old) {
    return true;
  }
  const nodeName = staysOnNode ? old.nodeName : undefined;
  const fitsBeside = (others: HostPod[]): boolean => {
    const room = new FreeRoom(nodes, pods);
    const rivals = others.filter(pod => !room.place(pod));
    room.release(old);
    rivals.forEach(pod => room.place(pod));
    return room.place({ name, requests, placement, nodeName });
  };
  const waiting = pods.filter(
    ({ awaitsRoom, priority = 0 }) =>
      awaitsRoom && priority >= (old.priority ?? 0),
  );
  // A host adds a node only for a pod that is pending, so a pod that has outgrown every node is replaced anyway.
  return fitsBeside(waiting) || (mayGrow(host, facts) && !fitsBeside([]));
}
