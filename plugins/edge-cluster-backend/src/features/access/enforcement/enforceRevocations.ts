import type { ReconcileContext } from '../../../engine/ReconcileContext';
import { isNotReady, type Result } from '../../../engine/results';
import { clusterNamespace, type EdgeCluster } from '../../../model/EdgeCluster';
import { isArriving } from '../../../model/operations';
import { withDefaults } from '../../../model/specRules';
import type { HostPort } from '../../../util/addresses';
import { deadline } from '../../../util/timing';
import { isReady, podScope, podsOf } from '../../../engine/workloads/pods';
import { revokeOidcBindings } from './syncOidcBindings';
import type { WorkResult } from '../../../engine/WorkQueue';
import { refuseRetiredDevices } from './retiredDevices';
import type { Sweep } from './Sweep';
import { sweepAccess } from './sweepAccess';

const MAX_SWEEP_MS = 60_000;

/** Nothing announces that a user has left a group. */
export const SWEEP_EVERY_MS = 60_000;

/** Takes access away, and gives none. Returns whether that is all done. */
export async function revokeAll(
  given: Omit<Sweep, 'tenant'> & Pick<ReconcileContext, 'tenants' | 'signal'>,
  address: HostPort,
  isGated?: boolean,
): Promise<boolean> {
  const { host, cluster, tenants, signal } = given;
  const { client } = await tenants.get({
    host,
    namespace: clusterNamespace(cluster),
    ownerUid: cluster.metadata.uid,
    address,
    isGated,
  });
  const tenant = client
    .withSignal(signal)
    .withSignal(deadline(MAX_SWEEP_MS, "the cluster's API has taken too long"))
    .unrefused();
  const sweep = { ...given, tenant };
  const [{ isClean }] = await Promise.all([
    sweepAccess(sweep),
    revokeOidcBindings(sweep.tenant, sweep.spec),
  ]);
  return isClean;
}

/** Runs at the end of every reconcile, since a cluster whose steps cannot run may still be serving. */
export async function enforceRevocations(
  context: ReconcileContext,
  cluster: EdgeCluster,
  results: ReadonlyMap<string, Result>,
): Promise<WorkResult> {
  const { host, settings, objects } = context;
  const { apiFirstUpAt, address, acceptedSpec, isGated } = cluster.status ?? {};
  if (!apiFirstUpAt || !address) {
    return {};
  }
  const spec = withDefaults(cluster.spec, settings, host.config, acceptedSpec);
  await refuseRetiredDevices(cluster, spec, {
    objects,
    hasStepRun: results.has('ServerReady'),
  });
  const servers = await podsOf(podScope(cluster, objects), 'server');
  const server = results.get('ServerReady');
  const isServing =
    [...servers.values()].some(isReady) &&
    !(isNotReady(server) && server.reason === 'ApiUnreachable');
  if (
    results.has('AccessEnforced') ||
    isGated ||
    isArriving(cluster) ||
    !isServing
  ) {
    return {};
  }
  const isClean = await revokeAll({ ...context, cluster, spec }, address);
  return { failed: !isClean, againInMs: SWEEP_EVERY_MS };
}
