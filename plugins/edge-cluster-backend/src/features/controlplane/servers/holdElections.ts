import { Kinds, manifest, resourcePath } from '../../../kube/objects';
import { SERVERS_ANNOTATION } from '../../../model/names';
import { podsOf } from '../../../engine/workloads/pods';
import { type StepContext } from '../../../engine/Step';
import { KubeClient } from '../../../kube/KubeClient';

const ELECTIONS = ['kube-controller-manager', 'kube-scheduler'];
const HOLDER = 'edge-cluster';
const LEASE_SECONDS = 60;
const RENEW_EVERY_MS = 20_000;

/**
 * A lone server holds no election. While such a server runs beside new ones that do, the backend holds
 * the Leases for it, so that one set of controllers is active. Returns the time until it must renew them.
 */
export async function holdElections(
  context: StepContext,
  tenant: KubeClient,
): Promise<number> {
  const { plan, runtime } = context;
  if (plan.spec.servers === 1) {
    return Infinity;
  }

  const holds = [...(await podsOf(context, 'server')).values()].some(
    ({ metadata }) =>
      metadata.annotations?.[SERVERS_ANNOTATION] === '1' &&
      !metadata.deletionTimestamp,
  );
  const update = async (name: string): Promise<void> => {
    const lease = { name, namespace: 'kube-system' };
    if (holds) {
      const spec = {
        holderIdentity: HOLDER,
        leaseDurationSeconds: LEASE_SECONDS,
        renewTime: new Date().toISOString().replace('Z', '000Z'),
      };
      await tenant.apply(manifest(Kinds.Lease, lease, { spec }));
    } else {
      await tenant.patch(resourcePath(Kinds.Lease, lease), [
        { op: 'test', path: '/spec/holderIdentity', value: HOLDER },
        { op: 'remove', path: '/spec/holderIdentity' },
      ]);
    }
  };
  // A refusal means that a server leads, or that the cluster's own webhook keeps all from leading.
  await runtime.cached(
    'elections',
    holds,
    () => Promise.allSettled(ELECTIONS.map(update)),
    holds ? RENEW_EVERY_MS / 2 : Infinity,
  );
  return holds ? RENEW_EVERY_MS : Infinity;
}
