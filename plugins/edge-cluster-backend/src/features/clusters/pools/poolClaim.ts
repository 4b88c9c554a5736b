import { belongsTo, transferNamespace } from '../../../engine/clusterNamespace';
import {
  logWarning,
  type ReconcileContext,
} from '../../../engine/ReconcileContext';
import {
  type Done,
  DONE,
  LONG_STALL_MS,
  type Result,
  stalled,
  waiting,
} from '../../../engine/results';
import { Kinds } from '../../../kube/objects';
import {
  clusterId,
  clusterNamespace,
  EDGE_CLUSTER,
  type EdgeCluster,
  type StoredStatus,
  WARM_SOURCE_ANNOTATION,
  warmSourceOf,
} from '../../../model/EdgeCluster';
import { type PoolClaim, poolClaimOn } from '../../../model/warmClusters';

// How a new cluster gets a warm cluster's running control plane. The two are separate objects, and every write is
// safe to repeat, so a crash at any point leaves a state that the next reconcile finishes.
//
// 1. The request annotates the warm cluster as claimed for the new name (WarmPools.ts). The host's compare-and-swap
//    lets only one request do so.
// 2. The request creates the new cluster, with an annotation that names the warm cluster. It takes that one's id.
// 3. The warm cluster's reconcile gives its namespace to the new cluster (releaseWarmCluster).
// 4. The new cluster's reconcile copies the warm cluster's status, and drops its annotation (adoptWarmCluster).
// 5. The warm cluster's reconcile sees that, and deletes its object, which now owns nothing.
//
// A claimed warm cluster never returns to the pool, since its request may yet go through. If step 2 never comes, it is
// deleted. If it is deleted before step 3, the new cluster is built from nothing.

// This is longer than a create request can take, so a claim that still has no cluster is abandoned.
const CLAIM_TIMEOUT_MS = 60_000;
const RECHECK_MS = 2_000;

/** The fields of the status that describe the control plane, and not the object. */
const INHERITED = [
  'acceptedSpec',
  'appliedVersion',
  'startedVersion',
  'version',
  'identityHash',
  'address',
  'endpoint',
  'endpointSince',
  'deviceAddress',
  'resolvedNames',
  'defaultApiPort',
  'podNetwork',
  'servers',
  'datastore',
  'dataVolume',
  'certificates',
  'probed',
  'addons',
] satisfies Array<keyof StoredStatus>;

/** Returns false if the warm cluster's namespace is gone or terminating. */
async function giveNamespace(
  { objects, writer: { cluster: warm } }: ReconcileContext,
  to: EdgeCluster,
): Promise<boolean> {
  const namespace = await objects.find(Kinds.Namespace, {
    name: clusterNamespace(warm),
  });
  if (!namespace || namespace.metadata.deletionTimestamp) {
    return false;
  }
  if (belongsTo(namespace, warm)) {
    await transferNamespace(objects, namespace, to);
  }
  return true;
}

/** Steps 3 and 5. This runs in place of the warm cluster's steps, so two reconciles never work on its namespace at once. */
export async function releaseWarmCluster(
  context: ReconcileContext,
  claim: PoolClaim,
): Promise<Done> {
  const { host, objects } = context;
  const warm = context.writer.cluster;
  const leftMs = Date.parse(claim.at) + CLAIM_TIMEOUT_MS - Date.now();
  const claimant =
    host.cached(claim.for) ??
    (leftMs > 0 ? undefined : await host.fetch(claim.for));
  if (!claimant && leftMs > 0) {
    return { ...DONE, recheckInMs: leftMs };
  }
  // The claimant's annotation is there from step 2 until step 4.
  const isAwaited =
    claimant &&
    clusterId(claimant) === clusterId(warm) &&
    warmSourceOf(claimant);
  try {
    if (isAwaited && (await giveNamespace(context, claimant))) {
      return DONE;
    }
  } catch (error) {
    if (leftMs > 0) {
      throw error;
    }
    logWarning(
      host,
      warm,
      'Cannot hand over a warm control plane, so its claimant is built anew',
      error,
    );
  }
  // This is step 5, and also the end of a claim that was abandoned or has failed.
  await objects.client.delete(EDGE_CLUSTER, warm.metadata);
  return DONE;
}

/** Waits for the namespace, and then copies the status. Any result ends this reconcile, and undefined lets it go on. */
async function inherit(
  { objects, writer }: ReconcileContext,
  warm: EdgeCluster,
): Promise<Result | undefined> {
  const namespace = await objects.find(Kinds.Namespace, {
    name: clusterNamespace(writer.cluster),
  });
  if (namespace && belongsTo(namespace, writer.cluster)) {
    const inherited = Object.fromEntries(
      INHERITED.map(field => [field, warm.status?.[field]]),
    );
    await writer.checkpoint({
      ...inherited,
      apiFirstUpAt: new Date().toISOString(),
    });
    return undefined;
  }
  const { deletionTimestamp } = warm.metadata;
  if (deletionTimestamp) {
    const report =
      Date.now() - Date.parse(deletionTimestamp) > LONG_STALL_MS
        ? stalled
        : waiting;
    return report(
      'MemberLost',
      'The ready control plane that it was to get is being removed. A new one follows.',
    );
  }
  // A namespace that belongs to neither is left to namespaceStep, which refuses it.
  const isForeign = namespace && !belongsTo(namespace, warm);
  return isForeign ? undefined : DONE;
}

/** Step 4. Undefined once the cluster's reconcile may go on, as it does at once for a cluster that has claimed nothing. */
export async function adoptWarmCluster(
  context: ReconcileContext,
): Promise<Result | undefined> {
  const { host, writer } = context;
  const source = writer.cluster.status?.acceptedSpec
    ? undefined
    : warmSourceOf(writer.cluster);
  const warm = source && host.warmCluster(source.name);
  const wait =
    warm &&
    poolClaimOn(warm)?.for === source.for &&
    (await inherit(context, warm));
  if (wait) {
    return { ...wait, recheckInMs: RECHECK_MS };
  }
  // The annotation is removed once the status has the id, so that an export which is applied again cannot reuse that id.
  if (writer.cluster.status?.acceptedSpec) {
    await writer.removeAnnotation(WARM_SOURCE_ANNOTATION);
  }
  return undefined;
}
