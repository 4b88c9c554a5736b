import { type Connection, fetchText } from '../common/http.ts';
import { apply } from '../common/kubernetes.ts';

export const devicesNamespace = 'sandbox-devices';

/** Makes the namespace, without the devices that the last stop switched off. */
export async function resetDevicesNamespace(api: Connection): Promise<void> {
  const path = `/api/v1/namespaces/${devicesNamespace}`;
  await apply(api, path, {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: devicesNamespace },
  });
  await fetchText(api, {
    method: 'DELETE',
    path: `${path}/pods?gracePeriodSeconds=0`,
  });
}
