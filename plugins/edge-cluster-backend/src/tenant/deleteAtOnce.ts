import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import {
  resourcePath,
  type ObjectName,
  type ResourceType,
} from '../kube/objects';

/** Deletes an object that stands for someone's access, whatever webhook, finalizer or grace period would keep it. */
export async function deleteAtOnce(
  tenant: KubeClient,
  type: ResourceType,
  name: ObjectName,
): Promise<void> {
  const client = tenant.unrefused();
  const path = resourcePath(type, name);
  const answer = await ignoreStatus(
    404,
    client.text({
      method: 'DELETE',
      path,
      body: { gracePeriodSeconds: 0, propagationPolicy: 'Background' },
    }),
  );
  if (answer?.includes('"finalizers"')) {
    await ignoreStatus(
      404,
      client.patch(path, { metadata: { finalizers: null } }),
    );
  }
}
