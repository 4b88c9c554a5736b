import { isRefusedWrite } from '../../../kube/errors';
import { ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, manifest, type KubeObject } from '../../../kube/objects';
import { PROBE_ANNOTATION } from '../../../model/names';

// The controller manager fills in an aggregated role. Nothing is bound to this one, and policies rarely mind it.
const PROBE = { name: 'edge-cluster:controller-probe' };
const AGGREGATION = {
  clusterRoleSelectors: [
    { matchLabels: { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' } },
  ],
};

/** Asks the controllers for a sign of life, and tells whether they have given one for this `key`. Repeat it until they have. */
export async function probeControllers(
  tenant: KubeClient,
  key: string,
): Promise<boolean> {
  const role = await tenant.get<KubeObject & { rules?: unknown[] }>(
    Kinds.ClusterRole,
    PROBE,
  );
  const isOurs = role?.metadata.annotations?.[PROBE_ANNOTATION] === key;
  const isAnswered = isOurs && Boolean(role.rules?.length);
  if (role && (isAnswered || !isOurs)) {
    await tenant.delete(Kinds.ClusterRole, PROBE);
  }
  if (!isOurs) {
    const metadata = { ...PROBE, annotations: { [PROBE_ANNOTATION]: key } };
    await ignoreStatus(
      409,
      tenant.create(
        manifest(Kinds.ClusterRole, metadata, { aggregationRule: AGGREGATION }),
      ),
    );
  }
  return isAnswered;
}

/** Why the cluster would refuse the Lease that its controllers elect a leader with, if it would. */
export async function whyLeasesFail(
  tenant: KubeClient,
): Promise<string | undefined> {
  const lease = manifest(
    Kinds.Lease,
    { name: 'kube-controller-manager', namespace: 'kube-system' },
    { spec: { holderIdentity: 'edge-cluster' } },
  );
  try {
    await tenant.apply(lease, { dryRun: true });
    return undefined;
  } catch (error) {
    if (isRefusedWrite(error)) {
      return error.message;
    }
    throw error;
  }
}
