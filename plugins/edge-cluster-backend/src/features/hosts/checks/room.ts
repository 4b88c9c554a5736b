import {
  parseQuantity,
  type ClusterSpec,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostConfig } from '../../../config/hostSchema';
import type { Profile } from '../../../config/profileSchema';
import { SERVER_PARTS } from '../../../distributions';
import type { Host } from '../../../hosts/Host';
import type { HostFacts, HostPod } from '../../../hosts/HostFacts';
import { clusterNamespace } from '../../../model/EdgeCluster';
import { podName, type Component } from '../../../model/names';
import { withDefaults } from '../../../model/specRules';
import {
  fail,
  pass,
  unreadable,
  warn,
  type Candidate,
  type Verdict,
} from './Check';
import { FreeRoom } from './FreeRoom';

const MIB = 1024 ** 2;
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

/** The pods that a cluster runs while it is awake, but for those that an autoscaler adds. */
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
        return sum + (parseQuantity(amount ?? '') ?? 0);
      }, 0),
    );
    return Array.from({ length: count }, (_, ordinal) => ({
      name: podName(component, ordinal),
      placement: component === 'worker' ? workerPods : profile,
      requests: { cpu, memory },
    }));
  };
  return [
    ...pods('server', spec.servers, SERVER_PARTS[spec.distribution]),
    ...pods('datastore', spec.servers, ['datastore']),
    ...pods('worker', spec.workers.count ?? spec.workers.autoscale?.min ?? 0, [
      'worker',
    ]),
  ];
}

/** The room that is left once the clusters that exist have all their pods, also those that have no node yet. */
function roomLeft({
  host,
  settings,
  facts: { nodes = [], pods = [] },
}: Candidate): FreeRoom {
  const clusters = [...host.clusters.list(), ...host.members()];
  const leaving = new Set(
    clusters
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
  for (const cluster of clusters) {
    const namespace = clusterNamespace(cluster);
    const spec = withDefaults(
      cluster.spec,
      settings,
      host.config,
      cluster.status?.acceptedSpec,
    );
    const profile = settings.profiles.get(spec.profile);
    if (profile && !spec.sleeping && !leaving.has(namespace)) {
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
  const message =
    room.nodesFor(unplaced).length === 0
      ? `No ready node of the host suits the pod ${name}. Add one, or change the nodeSelector and tolerations of ${
          name.startsWith('worker')
            ? 'workerPods'
            : `the profile "${spec.profile}"`
        }.`
      : `No node of the host has ${Math.round(
          requests.cpu * 1000,
        )}m of CPU and ${Math.ceil(
          requests.memory / MIB,
        )}Mi of memory left for the pod ${name}. Add a node, or delete clusters or put them to sleep.`;
  return mayGrow(host, facts)
    ? warn(`${message} A new cluster waits for the host to add a node.`)
    : fail(message);
}

/**
 * Whether a running pod that is replaced would get a node again. Pods that wait for room are scheduled in the gap, so they go first, unless their priority is lower.
 * With `staysOnNode`, its volume ties it to the node that it has.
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
  const next = {
    name,
    requests,
    placement,
    nodeName: staysOnNode ? old.nodeName : undefined,
  };
  const fitsBeside = (waiting: HostPod[]): boolean => {
    const room = new FreeRoom(nodes, pods);
    const rivals = waiting.filter(pod => !room.place(pod));
    room.release(old);
    rivals.forEach(pod => room.place(pod));
    return room.place(next);
  };
  // A pod that has outgrown every node gets a new one only by asking for it.
  return (
    fitsBeside(
      pods.filter(
        ({ awaitsRoom, priority = 0 }) =>
          awaitsRoom && priority >= (old.priority ?? 0),
      ),
    ) ||
    (mayGrow(host, facts) && !fitsBeside([]))
  );
}
