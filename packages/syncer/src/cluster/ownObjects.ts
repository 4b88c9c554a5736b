import {
  HOST_PROVISIONER,
  SHARED_NODE,
  SYNCER_OBJECT,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Context } from '../Context.ts';
import { Kinds, type KubeObject, type Node, pathOf } from '../kube/objects.ts';
import type { Page } from '../kube/Reflector.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import type { Services } from '../network/Services.ts';
import { webhookConfigurations } from '../server/webhookConfigurations.ts';
import { classesOnOffer } from '../storage/claimRefusals.ts';

const RESYNC_MS = 300_000;
const ARCHITECTURE = process.arch.replace('x64', 'amd64');

async function ensureNode({ config, tenant }: Context): Promise<void> {
  const { api } = tenant.nodes;
  const metadata = {
    name: SHARED_NODE,
    labels: {
      'kubernetes.io/hostname': SHARED_NODE,
      'kubernetes.io/os': 'linux',
      'kubernetes.io/arch': ARCHITECTURE,
    },
  };
  const node = await api.apply<Node>(Kinds.Node, { metadata, spec: {} });
  // The API server taints each new Node as not ready, and the controller that would undo that does not run.
  if (node.spec.taints) {
    await api.patch(pathOf(Kinds.Node, metadata), { spec: { taints: null } });
  }
  const since = node.metadata.creationTimestamp;
  const status = {
    addresses: [{ type: 'InternalIP', address: config.address.host }],
    daemonEndpoints: { kubeletEndpoint: { Port: config.address.port } },
    capacity: config.capacity,
    allocatable: config.capacity,
    nodeInfo: {
      kubeletVersion: config.version,
      operatingSystem: 'linux',
      architecture: ARCHITECTURE,
    },
    conditions: [
      {
        type: 'Ready',
        status: 'True',
        reason: 'SharedNodes',
        message: "Pods run on the host's own nodes.",
        lastHeartbeatTime: since,
        lastTransitionTime: since,
      },
    ],
  };
  await api.patch(pathOf(Kinds.Node, metadata, 'status'), { status });
}

async function ensureStorageClasses(context: Context): Promise<void> {
  const { tenantApi, config } = context;
  const offered = classesOnOffer(config);
  const { items } = await tenantApi.send<
    Page<KubeObject & { provisioner: string }>
  >('GET', pathOf(Kinds.StorageClass));
  const withdrawn = items.filter(
    ({ provisioner, metadata }) =>
      provisioner === HOST_PROVISIONER && !offered.includes(metadata.name),
  );
  await Promise.all([
    ...withdrawn.map(each => tenantApi.delete(Kinds.StorageClass, each)),
    ...offered.map((name, index) =>
      tenantApi.apply(Kinds.StorageClass, {
        metadata: {
          name,
          annotations: {
            'storageclass.kubernetes.io/is-default-class': String(index === 0),
          },
        },
        provisioner: HOST_PROVISIONER,
        // The host's class may bind late, so nobody should wait for a claim that no pod uses.
        volumeBindingMode: 'WaitForFirstConsumer',
        allowVolumeExpansion: true,
      }),
    ),
  ]);
}

async function ensureWebhooks(
  { tenantApi, config }: Context,
  services: Services,
  serverCa: string,
): Promise<void> {
  // Services get the host's addresses, which the API server accepts only from one of its ranges.
  // The syncer cannot read the host's range, but none is wider than a /8.
  const [octet] = (await services.dnsAddress()).split('.');
  await tenantApi.apply(Kinds.ServiceCIDR, {
    // A range cannot be changed, and a cluster that has moved may need another.
    metadata: { name: `${SYNCER_OBJECT}-${octet}` },
    spec: { cidrs: [`${octet}.0.0.0/8`] },
  });
  await Promise.all(
    webhookConfigurations(config, serverCa).map(([kind, object]) =>
      tenantApi.apply(kind, object),
    ),
  );
}

/** Keeps the syncer's own objects in the cluster. Resolves once all have been tried. */
export async function keepOwnObjects(
  context: Context,
  services: Services,
  serverCa: string,
): Promise<void> {
  const parts: Record<string, () => Promise<void>> = {
    node: () => ensureNode(context),
    classes: () => ensureStorageClasses(context),
    webhooks: () => ensureWebhooks(context, services, serverCa),
  };
  const queue: WorkQueue = new WorkQueue('Own objects:', async part => {
    await parts[part]();
    queue.addAfter(part, RESYNC_MS);
  });
  const runAll = (): Promise<unknown> =>
    Promise.allSettled(Object.keys(parts).map(part => queue.run(part)));
  // The Node also goes when the cluster has lost all its data.
  context.tenant.nodes.onChange((_, __, after) => after || void runAll());
  await runAll();
}
