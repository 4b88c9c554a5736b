import type {
  EdgeClusterApi,
  RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { parse } from 'yaml';
import { z } from 'zod';
import { checked } from '../../util/untrusted';

// Replicas and restarts each take one, and a holder may have only so many.
const MAX_KEPT = 20;

const kubeconfigSchema = z.object({
  clusters: z.tuple([
    z.object({
      cluster: z.object({ 'certificate-authority-data': z.string().min(1) }),
    }),
  ]),
  // Given no token, the Kubernetes plugin would use the one of Backstage's own pod.
  users: z.tuple([z.object({ user: z.object({ token: z.string().min(1) }) })]),
});

export type KubeconfigApi = Pick<
  EdgeClusterApi,
  'createKubeconfig' | 'listKubeconfigs' | 'revokeKubeconfig'
>;

/** What is needed of a `view` kubeconfig. Times are in milliseconds since the epoch. */
export interface ViewAccess {
  id: string;
  token: string;
  caData: string;
  renewAt: number;
  expiresAt: number;
}

/** `held` while it is neither revoked nor half used, and otherwise a new one. */
export async function viewAccess(
  api: KubeconfigApi,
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
  for (const { id } of items.slice(MAX_KEPT)) {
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
