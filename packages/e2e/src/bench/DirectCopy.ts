import type { V1Secret, V1Service } from '@kubernetes/client-node';
import { randomBytes } from 'node:crypto';
import { CLUSTER_TIMEOUT_MS, eventually } from '../harness';
import { Kinds, type Stored } from '../support/backendInternals';
import { hostApi } from './hostApi';
import { getText } from './https';

/** How the baseline and the product are both watched: ten looks a second, shared by all that start at once. */
export function pollOf(atOnce: number): {
  timeoutMs: number;
  intervalMs: number;
} {
  return { timeoutMs: CLUSTER_TIMEOUT_MS, intervalMs: 100 * atOnce };
}

// A pod that comes before its Secret waits for the kubelet's next try, so the StatefulSets go last.
const WAVES = [
  [
    Kinds.Secret,
    Kinds.Service,
    Kinds.NetworkPolicy,
    Kinds.ResourceQuota,
    Kinds.LimitRange,
  ],
  [Kinds.StatefulSet],
];
const FOUNDER = {
  ETCD_INITIAL_CLUSTER_STATE: 'new',
  ETCD_INITIAL_CLUSTER: 'datastore-0=https://datastore-0.datastore:2380',
};

interface Copied {
  type: (typeof Kinds)[keyof typeof Kinds];
  metadata: { name: string; labels?: Record<string, string> };
  body: Record<string, unknown>;
}

const host = hostApi();

async function expectGone(name: string): Promise<void> {
  expect(await host.get(Kinds.Namespace, { name })).toBeUndefined();
}

/** Without what the host has filled in, and with a datastore that has yet to be founded. */
function bodyOf(object: Stored<V1Secret & V1Service>): Copied['body'] {
  const { metadata, data, spec } = object;
  if (metadata?.name === 'datastore-admission') {
    return { stringData: FOUNDER };
  }
  if (spec?.type !== 'LoadBalancer') {
    return { data, spec };
  }
  const ports = spec.ports?.map(port => ({ ...port, nodePort: undefined }));
  return { spec: { type: spec.type, selector: spec.selector, ports } };
}

/** The baseline: a cluster's own objects, keys and certificates included, applied to the host with no controller. */
export class DirectCopy {
  static async of(namespace: string): Promise<DirectCopy> {
    const waves = await Promise.all(
      WAVES.map(async types => {
        const lists = types.map(async type =>
          (await host.list(type, { namespace })).map(object => ({
            type,
            metadata: {
              name: object.metadata.name,
              labels: object.metadata.labels,
            },
            body: bodyOf(object),
          })),
        );
        return (await Promise.all(lists)).flat();
      }),
    );
    return new DirectCopy(waves);
  }

  private readonly namespaces = new Set<string>();

  private constructor(private readonly waves: Copied[][]) {}

  /** Makes one more, and gives its namespace once its `/readyz` answers at its load balancer. */
  async start(atOnce: number): Promise<string> {
    const namespace = `direct-${randomBytes(4).toString('hex')}`;
    this.namespaces.add(namespace);
    await host.create({
      type: Kinds.Namespace,
      metadata: {
        name: namespace,
        labels: { 'pod-security.kubernetes.io/enforce': 'restricted' },
      },
      body: {},
    });
    for (const wave of this.waves) {
      await Promise.all(
        wave.map(object =>
          // The host refuses what a quota counts until it has first counted.
          eventually(
            () =>
              host.create({
                ...object,
                metadata: { ...object.metadata, namespace },
              }),
            pollOf(1),
          ),
        ),
      );
    }
    const url = await eventually(() => this.urlOf(namespace), pollOf(1));
    // The certificate was made for another address, but has this name too.
    const options = { ca: this.serverCa(), servername: 'kubernetes' };
    await eventually(() => getText(`${url}/readyz`, options), pollOf(atOnce));
    return namespace;
  }

  /** Returns once all that it made is gone. */
  async removeAll(): Promise<void> {
    await Promise.all(
      [...this.namespaces].map(async name => {
        await host.delete(Kinds.Namespace, { name });
        await eventually(() => expectGone(name), {
          timeoutMs: CLUSTER_TIMEOUT_MS,
        });
      }),
    );
    this.namespaces.clear();
  }

  private serverCa(): Buffer {
    const identity = this.waves[0].find(
      ({ metadata }) => metadata.name === 'identity',
    )?.body as V1Secret;
    return Buffer.from(String(identity.data?.['server-ca.crt']), 'base64');
  }

  private async urlOf(namespace: string): Promise<string> {
    const service = (await host.get(Kinds.Service, {
      name: 'api',
      namespace,
    })) as Stored<V1Service>;
    const [{ ip, hostname }] = service.status?.loadBalancer?.ingress ?? [];
    return `https://${ip ?? hostname}:${service.spec?.ports?.[0].port}`;
  }
}
