import type {
  Cluster,
  ClusterRequest,
  Phase,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { GUESTS } from './env';
import { eventually, type WaitOptions } from './eventually';
import { kubectlWith, type Kubectl } from './kubectl';
import { removeLater, uniqueName } from './names';
import { bodyOf, request } from './request';

/** Long enough for a host that has yet to pull the images. */
export const CLUSTER_TIMEOUT_MS = 5 * 60_000;

export async function findCluster(name: string): Promise<Cluster | undefined> {
  const answer = await request<Cluster>('admin', 'GET', `/clusters/${name}`);
  return answer.status === 404 ? undefined : bodyOf(answer);
}

export function waitForPhase(
  name: string,
  phase: Phase,
  options?: WaitOptions,
): Promise<Cluster> {
  return eventually(
    async () => {
      const cluster = await findCluster(name);
      if (!cluster) {
        throw new Error(`There is no cluster ${name}`);
      }
      const { status } = cluster;
      if (status.phase !== phase) {
        throw new Error(
          `Cluster ${name} is ${status.phase}, not ${phase}: ${status.message}`,
        );
      }
      return cluster;
    },
    { timeoutMs: CLUSTER_TIMEOUT_MS, ...options },
  );
}

export function waitUntilGone(
  name: string,
  options?: WaitOptions,
): Promise<void> {
  return eventually(
    async () => {
      const status = (await findCluster(name))?.status;
      if (status) {
        throw new Error(
          `Cluster ${name} is still ${status.phase}: ${status.message}`,
        );
      }
    },
    { timeoutMs: CLUSTER_TIMEOUT_MS, ...options },
  );
}

/** Requests a cluster as an admin. By default it has a new name and belongs to the guest's group. */
export async function createCluster(
  fields: Partial<ClusterRequest> = {},
): Promise<Cluster> {
  const name = removeLater(fields.name ?? uniqueName());
  const body = { owner: GUESTS, ...fields, name };
  return bodyOf(await request<Cluster>('admin', 'POST', '/clusters', body));
}

export async function createReadyCluster(
  fields?: Partial<ClusterRequest>,
): Promise<Cluster> {
  const { name } = await createCluster(fields);
  return waitForPhase(name, 'Ready');
}

/** A missing cluster is no error, protection is lifted, and no last backup is taken. */
export async function startDeleting(name: string): Promise<void> {
  const path = `/clusters/${name}?acceptLoss=true`;
  const deletion = `${path}&skipBackup=true`;
  let answer = await request('admin', 'DELETE', deletion);
  if (answer.status === 409) {
    await request('admin', 'PATCH', path, { deletionProtection: false });
    answer = await request('admin', 'DELETE', deletion);
  }
  if (answer.status !== 404) {
    bodyOf(answer);
  }
}

/** Returns once the cluster is gone. */
export async function deleteCluster(name: string): Promise<void> {
  await startDeleting(name);
  await waitUntilGone(name);
}

/** Returns once the clusters of earlier test files are gone. */
export async function waitForDeletions(): Promise<void> {
  const { items } = bodyOf(
    await request<{ items: Cluster[] }>(
      'admin',
      'GET',
      '/clusters?phase=Deleting',
    ),
  );
  await Promise.all(items.map(({ name }) => waitUntilGone(name)));
}

/** kubectl with a new admin kubeconfig for the cluster. */
export async function kubectlFor(name: string): Promise<Kubectl> {
  const path = `/clusters/${name}/kubeconfigs`;
  const { kubeconfig } = bodyOf(
    await request<{ kubeconfig: string }>('admin', 'POST', path, {}),
  );
  return kubectlWith(kubeconfig);
}
