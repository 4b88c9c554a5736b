import type { LoggerService } from '@backstage/backend-plugin-api';
import type { V1Service } from '@kubernetes/client-node';
import type { HostConfig } from '../config/hostSchema';
import { applyIfOutdated } from '../kube/converge';
import { isKubeError, ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, manifest, type Stored } from '../kube/objects';
import { edgeClusterCrd } from '../model/crd';

/** Finds out whether a host is OpenShift, and which port its API servers listen on. */
export async function identifyHost(
  client: KubeClient,
): Promise<{ isOpenShift: boolean; apiPort?: number }> {
  const service = { name: 'kubernetes', namespace: 'default' };
  const [security, api] = await Promise.all([
    ignoreStatus(404, client.text({ path: '/apis/security.openshift.io/v1' })),
    ignoreStatus(403, client.get<Stored<V1Service>>(Kinds.Service, service)),
  ]);
  return {
    isOpenShift: security !== undefined,
    apiPort: Number(api?.spec?.ports?.[0]?.targetPort) || undefined,
  };
}

/** Creates the CRD and the system namespace. A 403 is only logged, since an admin may have made them. */
export async function prepareHost(
  client: KubeClient,
  config: HostConfig,
  logger: LoggerService,
): Promise<void> {
  try {
    if (config.applyCrd) {
      await applyIfOutdated(client, edgeClusterCrd());
    }
    const namespace = { name: config.namespace };
    if (!(await client.get(Kinds.Namespace, namespace))) {
      const creating = client.create(manifest(Kinds.Namespace, namespace));
      await ignoreStatus(409, creating);
    }
  } catch (error) {
    if (!isKubeError(error, 403)) {
      throw error;
    }
    logger.warn(
      `Cannot apply the CRD or make the system namespace: ${error.message}`,
    );
  }
}
