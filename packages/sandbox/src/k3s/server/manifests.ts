import { fetchJson, fetchText, type Connection } from '../../common/http.ts';
import {
  apply,
  ifFound,
  type KubeObject,
  pathOf,
} from '../../common/kubernetes.ts';
import type { Server } from './controlPlane.ts';
import { coreDns, localStorage, readerRole } from './packaged.ts';

const ownerAnnotation = 'objectset.rio.cattle.io/owner-name';

/** Of k3s's packaged components, the stand-in has CoreDNS and local storage. As in k3s, disabling one also removes it. */
export async function deployManifests(
  { options, settings }: Server,
  api: Connection,
): Promise<void> {
  const agentRole = readerRole('system:k3s-controller', ['nodes'], {
    kind: 'User',
    name: 'system:k3s-controller',
  });
  for (const manifest of agentRole)
    await apply(api, pathOf(manifest), manifest);

  const components = Object.entries({
    coredns: coreDns(settings.cluster),
    'local-storage': localStorage(settings.dataDir),
  });
  for (const [component, manifests] of components) {
    for (const manifest of manifests) {
      const path = pathOf(manifest);
      const { metadata } = manifest;
      if (!options.items('disable').includes(component)) {
        const annotations = {
          ...metadata.annotations,
          [ownerAnnotation]: component,
        };
        await apply(api, path, {
          ...manifest,
          metadata: { ...metadata, annotations },
        });
        continue;
      }
      // What someone else installed under the same names stays.
      const found = await ifFound(fetchJson<KubeObject>(api, { path }));
      if (found?.metadata.annotations?.[ownerAnnotation])
        await fetchText(api, { method: 'DELETE', path });
    }
  }
}
