import { gateway } from '@edge-cluster/sandbox';
import type { Written } from './manifests';

/** A route from the sandbox's gateway to port 80 of the Service `web`, and the URL that it serves. */
export function routeToWeb(label: string): { route: Written; url: string } {
  const hostname = `${label}.${gateway.domain}`;
  return {
    url: `http://${hostname}:${gateway.port}/`,
    route: {
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'HTTPRoute',
      metadata: { name: 'web' },
      spec: {
        parentRefs: [{ name: gateway.name, namespace: gateway.namespace }],
        hostnames: [hostname],
        rules: [{ backendRefs: [{ name: 'web', port: 80 }] }],
      },
    },
  };
}
