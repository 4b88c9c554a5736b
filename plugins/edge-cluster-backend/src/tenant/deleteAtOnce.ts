import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import {
  resourcePath,
  type ObjectName,
  type ResourceType,
} from '../kube/objects';

/** Deletes an object that grants access, despite any webhook, finalizer or grace period. */
export async function deleteAtOnce(
  tenant: KubeClient,
  type: ResourceType,
  name: ObjectName,
): Promise<void> {
  const client = tenant.unrefused();
  const path = resourcePath(type, name);
  const body = { gracePeriodSeconds: 0, propagationPolicy: 'Background' };
  const deleting = client.text({ method: 'DELETE', path, body });
  const answer = await ignoreStatus(404, deleting);
  if (answer?.includes('"finalizers"')) {
    const patch = { metadata: { finalizers: null } };
    await ignoreStatus(404, client.patch(path, patch));
  }
}
