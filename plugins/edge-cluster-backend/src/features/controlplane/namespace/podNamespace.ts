import {
  podNamespaceManifest,
  podsMetadata,
} from '../../../distributions/common/namespace';
import { podLimits } from '../../../distributions/common/podLimits';
import { holdsPodsOf } from '../../../engine/clusterNamespace';
import type { Done, NotReady } from '../../../engine/results';
import type { StepContext } from '../../../engine/Step';
import { deleteSyncedPods } from '../../../engine/workloads/syncedPods';
import { Kinds, manifest } from '../../../kube/objects';
import { ensurePolicies } from './isolation';
import { podPolicies } from './podPolicies';
import { whyUnusable } from './whyUnusable';

/** Makes the namespace for a cluster's pods on shared nodes, with its quota, its default limits and its network policies. */
export async function ensurePodNamespace(
  context: StepContext,
): Promise<(Done & { uid: string }) | NotReady> {
  const { plan, objects } = context;
  const wanted = podNamespaceManifest(plan.namespace);
  const existing = await objects.find(Kinds.Namespace, wanted.metadata);
  const refusal =
    existing && whyUnusable(existing, holdsPodsOf(existing, plan.namespace));
  if (refusal?.reason === 'NamespaceDeleted') {
    // The host would wait out any grace period, and the namespace cannot be made again before that.
    await deleteSyncedPods(objects.client, wanted.metadata.name);
  }
  if (refusal) {
    return refusal;
  }
  const { name, uid } = (await objects.ensure(wanted)).metadata;
  const { quota, defaultRequests, defaultLimits } = podLimits(plan);
  const metadata = podsMetadata(plan, 'cluster');
  const limits = [
    {
      type: 'Container',
      defaultRequest: defaultRequests,
      default: defaultLimits,
    },
  ];
  const [result] = await Promise.all([
    ensurePolicies(context, name, (ranges, dns) =>
      podPolicies(plan, ranges, dns),
    ),
    objects.ensure(manifest(Kinds.LimitRange, metadata, { spec: { limits } })),
  ]);
  // The quota comes last, since a new one refuses policies until the host has counted them.
  await objects.ensure(
    manifest(Kinds.ResourceQuota, metadata, { spec: { hard: quota } }),
  );
  return { ...result, uid };
}
