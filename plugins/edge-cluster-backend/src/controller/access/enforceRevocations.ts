import { clusterNamespace, type EdgeCluster } from '../../model/EdgeCluster';
import { isArriving } from '../../model/operations';
import { withDefaults } from '../../model/specRules';
import { deadline } from '../../util/timing';
import type { ControllerParts } from '../Builder';
import type { HostObjects } from '../HostObjects';
import { isReady, podsOf } from '../pods';
import type { StepResults } from '../runSteps';
import { revokeOidcBindings } from '../syncOidcBindings';
import { refuseRetiredDevices } from './retiredDevices';
import type { Sweep } from './Sweep';
import { sweepAccess } from './sweepAccess';

const LONGEST_SWEEP_MS = 60_000;

/** Takes access away, and gives none. Returns whether that is all done. */
export async function revokeAll(sweep: Sweep): Promise<boolean> {
  const [{ isClean }] = await Promise.all([
    sweepAccess(sweep),
    revokeOidcBindings(sweep.tenant, sweep.spec),
  ]);
  return isClean;
}

/** Ends every reconcile, whatever came of it: a cluster whose steps cannot run may still be serving. Returns whether all is done. */
export async function enforceRevocations(
  parts: ControllerParts,
  cluster: EdgeCluster,
  {
    objects,
    results,
    signal,
  }: { objects: HostObjects; results: StepResults; signal: AbortSignal },
): Promise<boolean> {
  const { host, settings, tenants } = parts;
  const { apiFirstUpAt, address, acceptedSpec, isGated } = cluster.status ?? {};
  if (!apiFirstUpAt || !address) {
    return true;
  }
  const spec = withDefaults(cluster.spec, settings, host.config, acceptedSpec);
  await refuseRetiredDevices(cluster, spec, {
    objects,
    hasStepRun: results.has('ServerReady'),
  });
  const namespace = clusterNamespace(cluster);
  const servers = await podsOf({ plan: { namespace }, objects }, 'server');
  if (
    results.has('AccessEnforced') ||
    isGated ||
    isArriving(cluster) ||
    ![...servers.values()].some(isReady)
  ) {
    return true;
  }
  const { client } = await tenants.get({
    host,
    namespace,
    ownerUid: cluster.metadata.uid,
    address,
  });
  const tenant = client
    .withSignal(signal)
    .withSignal(
      deadline(LONGEST_SWEEP_MS, "the cluster's API has taken too long"),
    )
    .unrefused();
  return revokeAll({ ...parts, cluster, spec, tenant });
}
