import type { V1Pod } from '@kubernetes/client-node';
import {
  DEFAULT_POLICY,
  needsWorkerApiPolicy,
  networkPolicies,
  WORKER_API_POLICY,
} from './networkPolicies';
import { limitRange, resourceQuota, QuotaSizing } from './quota';
import { amountOf } from '../../../distributions/common/resources';
import { type Done, DONE } from '../../../engine/results';
import { closedRanges } from '../../../hosts/closedRanges';
import { podAddresses } from '../../../hosts/HostFacts';
import { Kinds, type Manifest } from '../../../kube/objects';
import type { Component } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import { errorMessage } from '../../../util/errorMessage';
import { volumeClaimsOf, podsOf, setOf } from '../../../engine/workloads/pods';
import type { StepContext } from '../../../engine/Step';

// No event announces that the host's addresses can be read again.
const RETRY_MS = 10_000;

/** The sizes of the claims that `count` pods need, and of those that earlier pods have left. */
async function volumesOf(
  context: StepContext,
  component: Component,
  count: number,
  size: string | undefined,
): Promise<number[]> {
  const sizes = new Map<number, number>(
    Array(size ? count : 0)
      .fill(amountOf(size))
      .entries(),
  );
  for (const [ordinal, { spec }] of await volumeClaimsOf(context, component)) {
    const held = amountOf(spec?.resources?.requests?.storage);
    sizes.set(ordinal, Math.max(held, sizes.get(ordinal) ?? 0));
  }
  return [...sizes.values()];
}

/** Sizes the quota for the pods and claims that exist as well as for those in the spec, since surplus ones take a while to go. */
export async function quotaSizingOf(
  context: StepContext,
): Promise<QuotaSizing> {
  const { plan, status } = context;
  const { size } = plan.spec.storage;
  const servers = Math.max(plan.spec.servers, status.datastore?.members ?? 0);
  const workers = Math.max(
    mostWorkers(plan.spec),
    (await podsOf(context, 'worker')).size,
  );
  const [claim] =
    (await setOf(context, 'worker'))?.spec?.volumeClaimTemplates ?? [];
  // A StatefulSet keeps its volume size, even if the profile has changed since.
  const workerSize =
    claim?.spec?.resources?.requests?.storage ?? plan.profile.workerStorageSize;
  const volumes = [
    ...(await volumesOf(context, 'datastore', servers, size)),
    ...(await volumesOf(context, 'worker', workers, size && workerSize)),
  ];
  return { servers, workers, volumes };
}

async function hostRanges({
  host,
  objects,
  plan,
}: StepContext): Promise<string[]> {
  const [network, nodes, pods] = await Promise.all([
    host.network.latest(),
    objects.nodes(),
    objects.list<V1Pod>(Kinds.Pod, plan.namespace),
  ]);
  // The cluster's own pods may lie in a range that was not in use at the last reading.
  const addresses = [...network.podAddresses, ...pods.flatMap(podAddresses)];
  return closedRanges(
    plan.host.addressRanges,
    { ...network, podAddresses: addresses },
    nodes,
  );
}

/** While the host's addresses cannot be read, a cluster keeps the policies that it has, and a new one waits. */
export async function ensurePolicies(
  context: StepContext,
  namespace: string,
  policiesFor: (hostRanges: string[], dnsAddresses?: string[]) => Manifest[],
  alsoKept: string[] = [],
): Promise<Done> {
  const { plan, objects, host } = context;
  const existing = await objects.list(Kinds.NetworkPolicy, namespace);
  let ranges: string[];
  let dnsAddresses: string[] | undefined;
  try {
    ranges = plan.host.networkPolicies.enabled ? await hostRanges(context) : [];
    dnsAddresses =
      ranges.length > 0 ? (await host.network.latest()).dnsAddresses : [];
  } catch (error) {
    if (!existing.some(({ metadata }) => metadata.name === DEFAULT_POLICY)) {
      throw error;
    }
    host.logger.warn(
      `${plan.name} keeps its network policies as they are: ${errorMessage(
        error,
      )}`,
    );
    return { ...DONE, recheckInMs: RETRY_MS };
  }
  const policies = policiesFor(ranges, dnsAddresses);
  const wanted = [
    ...policies.map(({ metadata }) => metadata.name),
    ...alsoKept,
  ];
  await Promise.all([
    ...policies.map(policy => objects.ensure(policy)),
    ...existing
      .filter(({ metadata }) => !wanted.includes(metadata.name))
      .map(({ metadata }) => objects.remove(Kinds.NetworkPolicy, metadata)),
  ]);
  return DONE;
}

/** Puts the quota, the limit range and the network policies in the cluster's namespace, all at once. */
export async function ensureIsolation(
  context: StepContext,
  sizing: QuotaSizing,
): Promise<Done> {
  const { plan, objects, host } = context;
  const [policies] = await Promise.all([
    ensurePolicies(
      context,
      plan.namespace,
      (ranges, dns) => networkPolicies(plan, ranges, dns, host.apiPort),
      // endpointStep makes this policy, once it knows the addresses.
      needsWorkerApiPolicy(plan) ? [WORKER_API_POLICY] : [],
    ),
    objects.ensure(resourceQuota(plan, sizing)),
    objects.ensure(limitRange(plan)),
  ]);
  return policies;
}
