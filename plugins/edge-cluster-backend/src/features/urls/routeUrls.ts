import {
  dnsLabelSchema,
  type IngressUrl,
  SOURCE_ANNOTATIONS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { HostConfig } from '../../config/hostSchema';
import { type Listener, servesDomain } from '../../kube/gateways';
import type { KubeObject } from '../../kube/objects';
import { clipped, listOf } from '../../util/untrusted';

export type GatewayConfig = NonNullable<HostConfig['gateway']>;

/** What is kept of an HTTPRoute. */
export interface ServedRoute extends KubeObject {
  /** Absent until the Gateway has accepted the route. */
  served?: { namespace: string; name: string; hostname: string };
}

// The most that the Gateway API allows in each list.
const MAX_PARENTS = 32;
const MAX_CONDITIONS = 8;

const routeSchema = z.object({
  metadata: z.object({
    annotations: z.object({
      [SOURCE_ANNOTATIONS.namespace]: clipped(63),
      [SOURCE_ANNOTATIONS.name]: clipped(),
    }),
  }),
  spec: z.object({ hostnames: z.tuple([clipped()]) }),
  status: z.object({
    parents: listOf(
      z.object({
        parentRef: z.object({
          name: z.string(),
          namespace: z.string().optional(),
        }),
        conditions: listOf(
          z.object({ type: z.string(), status: z.string() }),
          MAX_CONDITIONS,
        ),
      }),
      MAX_PARENTS,
    ),
  }),
});

export function toServedRoute(
  route: KubeObject,
  gateway: GatewayConfig,
): ServedRoute {
  const { name, namespace, uid, resourceVersion, creationTimestamp } =
    route.metadata;
  const metadata = { name, namespace, uid, resourceVersion, creationTimestamp };
  const { data } = routeSchema.safeParse(route);
  const isAccepted = data?.status.parents.some(
    ({ parentRef, conditions }) =>
      parentRef.name === gateway.name &&
      parentRef.namespace === gateway.namespace &&
      conditions.some(
        ({ type, status }) => type === 'Accepted' && status === 'True',
      ),
  );
  if (!data || !isAccepted || route.metadata.deletionTimestamp) {
    return { metadata };
  }
  const { annotations } = data.metadata;
  return {
    metadata,
    served: {
      namespace: annotations[SOURCE_ANNOTATIONS.namespace],
      name: annotations[SOURCE_ANNOTATIONS.name],
      hostname: data.spec.hostnames[0],
    },
  };
}

/** The URLs of one cluster's routes, in order. A syncer handles what its tenant writes, so a hostname that is not the cluster's own is dropped. */
export function urlsOf(
  routes: ServedRoute[],
  clusterId: string,
  { domain, port, listeners }: GatewayConfig & { listeners: Listener[] },
): IngressUrl[] {
  const isOwn = (hostname: string): boolean =>
    hostname.endsWith(`-${clusterId}.${domain}`) &&
    dnsLabelSchema.safeParse(hostname.slice(0, -domain.length - 1)).success;
  const isSecure = listeners.some(
    each => each.protocol === 'HTTPS' && servesDomain(each, domain),
  );
  const keyOf = (item: IngressUrl): string => Object.values(item).join(' ');
  return routes
    .flatMap(({ served }) => (served && isOwn(served.hostname) ? served : []))
    .map(({ namespace, name, hostname }) => {
      const address = port ? `${hostname}:${port}` : hostname;
      const url = `${isSecure ? 'https' : 'http'}://${address}`;
      return { namespace, name, url };
    })
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
