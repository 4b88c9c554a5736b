// What the steps build for a cluster with shared nodes. No syncer runs, so the tests report the state of the cluster's pods.
import type { SyncerConfig } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { X509Certificate } from 'node:crypto';
import { eventually, hostKubectl } from '../harness';
import { Kinds, type Stored } from '../support/backendInternals';
import { deployedObjects } from '../support/extraHosts';
import { applyToHost } from './support/host';
import { patiently, type RigCluster } from './support/RigCluster';
import {
  manifest,
  removeHostObjects,
  secretFiles,
  useStepRig,
} from './support/StepRig';

type Service = Stored<{ spec: { clusterIP: string; selector: object } }>;

const PROBE = { name: 'edge-cluster-dns-probe', namespace: 'kube-system' };

const rig = useStepRig(() => ({}));
const containing = (text: string) => expect.stringContaining(text);

let cluster: RigCluster;
let namespace: string;

const syncerUid = async () =>
  (await cluster.get(Kinds.Pod, 'syncer-0'))?.metadata.uid;
const service = (name: string) => cluster.get<Service>(Kinds.Service, name);
const syncerFiles = async () =>
  secretFiles(
    await cluster.get<{ data: Record<string, string> }>(Kinds.Secret, 'syncer'),
  );
const podsOnHost = () => rig.admin.list(Kinds.Pod, { namespace });

function putPod(name: string, spec: object = {}): Promise<Stored<object>> {
  const containers = [{ name: 'app', image: 'app' }];
  return eventually(() =>
    rig.admin.create(
      manifest(
        Kinds.Pod,
        { name, namespace },
        { spec: { containers, ...spec } },
      ),
    ),
  );
}

async function passProbe(): Promise<void> {
  const setStatus = (pod: string, status: object) =>
    cluster.tenant.patch(`/api/v1/namespaces/kube-system/pods/${pod}/status`, {
      status,
    });
  await patiently(async () => {
    await cluster.run();
    for (const { metadata } of await cluster.tenant.list(Kinds.Pod)) {
      await setStatus(metadata.name, {
        conditions: [{ type: 'Ready', status: 'True' }],
      });
    }
    expect(cluster.results.SystemPodsReady).toMatchObject({
      reason: 'DnsStarting',
    });
  });
  const state = { terminated: { exitCode: 0 } };
  await setStatus(PROBE.name, {
    containerStatuses: [{ name: 'lookup', image: '', imageID: '', state }],
  });
  await cluster.until('SystemPodsReady');
}

describe('syncerStep (SyncerReady)', () => {
  it('is no part of a cluster without shared nodes', async () => {
    const plain = await rig.createWithPods();

    expect(plain.status.conditions.map(({ type }) => type)).not.toContain(
      'SyncerReady',
    );
    expect(
      await rig.admin.get(Kinds.Namespace, { name: `${plain.namespace}-pods` }),
    ).toBeUndefined();
  });

  it('names the files to apply on a host that has an earlier rbac.yaml', async () => {
    await applyToHost(
      ...deployedObjects().map(object => ({
        ...object,
        rules: object.rules?.filter(({ verbs }) => !verbs.includes('bind')),
      })),
    );
    cluster = await rig.create({ workers: { shared: true } });
    namespace = `${cluster.namespace}-pods`;

    await cluster.until('SyncerReady', {
      reason: 'MissingPermission',
      message: containing("this release's deploy/rbac.yaml"),
    });

    await applyToHost(...deployedObjects());
  });

  it('starts the syncer before any server, with the addresses of its Services', async () => {
    await cluster.until('SyncerReady');

    expect(cluster.results.ServerReady?.outcome).not.toBe('done');
    const files = await syncerFiles();
    const config: SyncerConfig = JSON.parse(files['config.json']);
    expect(config).toMatchObject({
      namespace,
      api: { host: (await service('api'))?.spec.clusterIP },
      address: { host: (await service('syncer'))?.spec.clusterIP },
    });
    expect(
      new X509Certificate(files['serving.crt']).checkIP(config.address.host),
    ).toBeDefined();
    expect(Object.keys(files).filter(name => name.endsWith('.key'))).toEqual([
      'client.key',
      'serving.key',
    ]);
  });

  it('writes nothing when nothing has changed', async () => {
    const apply = jest.spyOn(rig.parts.objects.client, 'apply');
    await cluster.run();
    expect(apply).not.toHaveBeenCalled();
    apply.mockRestore();
  });

  it("replaces the syncer when the host's gateway changes, and lets that gateway in", async () => {
    const before = await syncerUid();
    const gateway = { name: 'web', namespace: 'edge', domain: 'apps.example' };
    rig.parts.host.config = { ...rig.parts.host.config, gateway };

    await eventually(async () => {
      await cluster.until('SyncerReady');
      expect(await syncerUid()).not.toBe(before);
    });

    expect(JSON.parse((await syncerFiles())['config.json'])).toMatchObject({
      gateway,
    });
    expect(
      JSON.stringify(
        await rig.admin.get(Kinds.NetworkPolicy, {
          name: 'default',
          namespace,
        }),
      ),
    ).toContain('"kubernetes.io/metadata.name":"edge"');
  });

  it('has room for 100 pods that state no resources, but not for 150', async () => {
    // No node has this label, so the pods go at once when they are deleted.
    const spec = {
      nodeSelector: { absent: 'true' },
      containers: [{ name: 'app', image: 'app' }],
    };
    await putPod('first', spec);
    const more = (from: number, count: number) =>
      applyToHost(
        ...Array.from({ length: count }, (_, index) => ({
          apiVersion: 'v1',
          kind: 'Pod',
          metadata: { name: `tiny-${from + index}`, namespace },
          spec,
        })),
      );

    await more(0, 100);
    await expect(more(100, 49)).rejects.toThrow('exceeded quota');

    await rig.admin.text({
      method: 'DELETE',
      path: `/api/v1/namespaces/${namespace}/pods`,
    });
  });

  it('is Ready only once a pod has resolved the address of the API', async () => {
    cluster.allowServers();
    await passProbe();

    expect(cluster.status.phase).toBe('Ready');
    const address = (await service('kubernetes'))?.spec.clusterIP;
    expect(
      await cluster.tenant.get(Kinds.ConfigMap, { ...PROBE, name: 'coredns' }),
    ).toMatchObject({
      data: { Corefile: containing(`${address} kubernetes.default.svc`) },
    });
    expect(await cluster.tenant.list(Kinds.DaemonSet)).toEqual([]);
  });

  it('makes the namespace again after someone has deleted it, and tries DNS again', async () => {
    const before = await syncerUid();
    await rig.admin.delete(Kinds.Namespace, { name: namespace });

    await cluster.until('SyncerReady', { reason: 'NamespaceDeleted' });
    expect(cluster.results.AccessEnforced.outcome).toBe('done');
    await passProbe();

    expect(await syncerUid()).not.toBe(before);
    expect(
      await rig.admin.get(Kinds.RoleBinding, { name: 'syncer', namespace }),
    ).toBeDefined();
  });
});

describe('a cluster with shared nodes', () => {
  it('sleeps: its syncer stops, then its pods within half a minute, and its claims stay', async () => {
    const claim = { name: 'data', namespace };
    const resources = { requests: { storage: '1Gi' } };
    await putPod('slow', {
      nodeName: 'node',
      terminationGracePeriodSeconds: 86_400,
    });
    await rig.admin.create(
      manifest(Kinds.PersistentVolumeClaim, claim, {
        spec: { accessModes: ['ReadWriteOnce'], resources },
      }),
    );
    const holdSyncer = (finalizers: string[]) =>
      cluster.patch(Kinds.Pod, 'syncer-0', { metadata: { finalizers } });
    await holdSyncer(['example.com/hold']);
    await cluster.setSpec({ sleeping: true });

    await cluster.until('PodsStopped', { message: containing('syncer-0') });
    expect((await podsOnHost())[0].metadata.deletionTimestamp).toBeUndefined();

    const remove = jest.spyOn(rig.parts.objects.client, 'delete');
    await holdSyncer([]);
    await cluster.until('PodsStopped');

    expect(remove).toHaveBeenCalledWith(
      Kinds.Pod,
      expect.objectContaining({ name: 'slow' }),
      { gracePeriodSeconds: 30 },
    );
    expect(await podsOnHost()).toEqual([]);
    expect(
      await rig.admin.get(Kinds.PersistentVolumeClaim, claim),
    ).toBeDefined();
  });

  it('closes the API to its pods too, until revocations are carried out', async () => {
    expect(await cluster.isClosed()).toBe(true);
    expect((await service('kubernetes'))?.spec.selector).toEqual(
      (await service('api'))?.spec.selector,
    );
  });

  it('is deleted only once both namespaces and the volumes of its pods are gone', async () => {
    const volume = { name: 'of-a-pod' };
    await rig.admin.create(
      manifest(Kinds.PersistentVolume, volume, {
        spec: {
          accessModes: ['ReadWriteOnce'],
          capacity: { storage: '1Gi' },
          csi: { driver: 'disks.example', volumeHandle: 'one' },
          claimRef: { name: 'other', namespace },
          persistentVolumeReclaimPolicy: 'Delete',
        },
      }),
    );
    // An ephemeral datastore has no volume, but the cluster's pods may.
    const ephemeral = structuredClone(cluster.object);
    Object.assign(ephemeral.status?.acceptedSpec ?? {}, {
      storage: { ephemeral: true },
    });
    const removal = (expected: object) =>
      patiently(async () =>
        expect(
          await removeHostObjects(ephemeral, rig.parts.objects),
        ).toMatchObject(expected),
      );

    await removal({ reason: 'VolumeRemains' });
    expect(await hostKubectl(['get', 'namespaces'])).not.toContain(
      cluster.namespace,
    );

    await rig.admin.delete(Kinds.PersistentVolume, volume);
    await removal({ outcome: 'done' });
  });
});
