import type {
  EdgeClusterApi,
  RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { parse } from 'yaml';
import { z } from 'zod';
import { checked } from '../../util/untrusted';

// Each replica and each restart takes a kubeconfig, and the API limits how many one subject may hold.
const MAX_KEPT_KUBECONFIGS = 20;

const kubeconfigSchema = z.object({
  clusters: z.tuple([
    z.object({
      cluster: z.object({ 'certificate-authority-data': z.string().min(1) }),
    }),
  ]),
  // Given no token, the Kubernetes plugin would use the one of Backstage's own pod.
  users: z.tuple([z.object({ user: z.object({ token: z.string().min(1) }) })]),
});

/** The parts of a `view` kubeconfig that the supplier needs. Times are in milliseconds since the epoch. */
export interface ViewAccess {
  id: string;
  token: string;
  caData: string;
  renewAt: number;
  expiresAt: number;
}

/** Returns `held` while it is not revoked and has over half of its lifetime left. Otherwise it issues a new kubeconfig. */
export async function viewAccess(
  api: EdgeClusterApi,
  cluster: string,
  held: ViewAccess | undefined,
  options: RequestOptions,
): Promise<ViewAccess> {
  const { items } = await api.listKubeconfigs(
    cluster,
    { sort: '-createdAt' },
    options,
  );
  const isLive = items.some(({ id }) => id === held?.id);
  if (held && isLive && Date.now() < held.renewAt) {
    return held;
  }
  for (const { id } of items.slice(MAX_KEPT_KUBECONFIGS)) {
    await api.revokeKubeconfig(cluster, id, options);
  }
  const issued = await api.createKubeconfig(cluster, { role: 'view' }, options);
  const { clusters, users } = checked(
    kubeconfigSchema,
    parse(issued.kubeconfig),
    'kubeconfig',
  );
  const expiresAt = Date.parse(issued.expiresAt);
  return {
    id: issued.id,
    token: users[0].user.token,
    caData: clusters[0].cluster['certificate-authority-data'],
    renewAt: (Date.now() + expiresAt) / 2,
    expiresAt,
  };
}
