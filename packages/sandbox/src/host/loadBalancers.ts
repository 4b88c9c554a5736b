import ipaddr from 'ipaddr.js';
import { type Connection, hasStatus } from '../common/http.ts';
import {
  type Controller,
  type KubeObject,
  patch,
} from '../common/kubernetes.ts';
import { manualLoadBalancers } from './addresses.ts';

export interface Service extends KubeObject {
  spec: { type: string; loadBalancerClass?: string };
  status: { loadBalancer?: { ingress?: { ip?: string }[] } };
}

export function needsAddress({ metadata, spec, status }: Service): boolean {
  return (
    spec.type === 'LoadBalancer' &&
    !spec.loadBalancerClass &&
    metadata.annotations?.[manualLoadBalancers.annotation] !==
      manualLoadBalancers.value &&
    !status.loadBalancer?.ingress?.length
  );
}

/** The first free address after `last`, so that one just released is not reused at once. */
export function nextAddress(
  range: string,
  taken: Set<string | undefined>,
  last?: string,
): string | undefined {
  const prefix = ipaddr.IPv4.parseCIDR(range)[0].octets.slice(0, 3).join('.');
  const pool = Array.from(
    { length: 254 },
    (_, index) => `${prefix}.${index + 1}`,
  );
  const start = pool.findIndex(address => address === last) + 1;
  return [...pool.slice(start), ...pool.slice(0, start)].find(
    address => !taken.has(address),
  );
}

/** Writes an address to each LoadBalancer Service's status. kube-proxy does the rest. */
export function loadBalancerController(
  api: Connection,
  range: string,
): Controller<Service> {
  // The watch shows a write of ours only later; until then, this keeps its address taken.
  const granted = new Map<string, string>();
  let last: string | undefined;
  return {
    path: '/api/v1/services',
    async reconcile(service, all): Promise<void> {
      const { namespace, name, uid } = service.metadata;
      if (!needsAddress(service)) return;
      const shown = all
        .flatMap(({ status }) => status.loadBalancer?.ingress ?? [])
        .map(({ ip }) => ip);
      const ip =
        granted.get(uid) ??
        nextAddress(range, new Set([...shown, ...granted.values()]), last);
      if (!ip) return;
      granted.set(uid, ip);
      last = ip;
      await patch(
        api,
        `/api/v1/namespaces/${namespace}/services/${name}/status`,
        {
          // Refused if the Service has changed, as when a test has just taken it over.
          metadata: { resourceVersion: service.metadata.resourceVersion },
          status: { loadBalancer: { ingress: [{ ip }] } },
        },
      ).catch(error => {
        if (!hasStatus(error, 409)) throw error;
      });
    },
    async removed({ metadata }): Promise<void> {
      granted.delete(metadata.uid);
    },
  };
}
