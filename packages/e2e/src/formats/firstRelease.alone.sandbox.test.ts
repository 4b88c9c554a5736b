import { tunnelServerImage } from '@edge-cluster/sandbox';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { endOf } from '../backups/operations';
import { put } from '../backups/storedFiles';
import { recall } from '../backups/tenantData';
import {
  admin,
  createReadyCluster,
  deleteCluster,
  eventually,
  hostKubectl,
  kubectlFor,
  removeLater,
  restartBackend,
  stopBackend,
  SYSTEM_NAMESPACE,
  waitForPhase,
  workloadImage,
} from '../harness';

const KEY = { id: 'first', secret: 'a backup key that is only for tests' };
const FOLDER = join(__dirname, 'first-release');
const read = (...path: string[]) => readFileSync(join(FOLDER, ...path));

const stored = JSON.parse(String(read('cluster.json')));
const [namespace, ...objects] = JSON.parse(String(read('namespace.json')));
const name = removeLater(stored.metadata.name);
const { id, lastBackup } = stored.status;

const inNamespace = (args: string[], input?: string | object) =>
  hostKubectl([`--namespace=${namespace.metadata.name}`, ...args], { input });

const restartWith = (config: object) =>
  restartBackend({
    config: { edgeCluster: { backups: { keys: [KEY] }, ...config } },
  });

async function putOnHost(): Promise<void> {
  const { metadata } = await hostKubectl.json<{ metadata: { uid: string } }>(
    ['create', '--filename=-'],
    { input: stored },
  );
  await hostKubectl([
    ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
    ...['--subresource=status', '--type=merge'],
    `--patch=${JSON.stringify({ status: stored.status })}`,
  ]);
  namespace.metadata.annotations['edgecluster.dev/owner-uid'] = metadata.uid;
  const items = [namespace, ...objects];
  await inNamespace(
    ['apply', '--server-side', '--field-manager=edge-cluster', '--filename=-'],
    { apiVersion: 'v1', kind: 'List', items },
  );
}

async function fillVolume(): Promise<void> {
  const { securityContext, containers } = objects.find(
    ({ kind, metadata }) =>
      kind === 'StatefulSet' && metadata.name === 'datastore',
  ).spec.template.spec;
  const spec = {
    securityContext,
    automountServiceAccountToken: false,
    terminationGracePeriodSeconds: 0,
    volumes: [
      {
        name: 'data',
        persistentVolumeClaim: { claimName: 'data-datastore-0' },
      },
    ],
    containers: [
      {
        name: 'copy',
        image: workloadImage,
        command: ['sleep', '600'],
        securityContext: containers[0].securityContext,
        volumeMounts: [{ name: 'data', mountPath: '/volume' }],
      },
    ],
  };
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'copy' } };
  await eventually(() =>
    inNamespace(['apply', '--filename=-'], { ...pod, spec }),
  );
  await inNamespace([
    'wait',
    'pod/copy',
    '--for=condition=Ready',
    '--timeout=120s',
  ]);
  await inNamespace(
    ['exec', '-i', 'copy', '--', 'sh', '-c', 'base64 -d | tar -xzC /volume'],
    read('volume.tar.gz').toString('base64'),
  );
  await inNamespace(['delete', 'pod/copy']);
}

// The tests tell one story, in order.
describe('what the first release stored', () => {
  beforeAll(async () => {
    await stopBackend();
    try {
      await putOnHost();
      await fillVolume();
      for (const file of readdirSync(join(FOLDER, 'backup'))) {
        await put(`${id}/${file}`, read('backup', file));
      }
    } finally {
      // Its version has left the offer, so it runs the images that it has stored, with etcd 3.4. The tunnel's are those on offer.
      const images = { tunnelServer: tunnelServerImage };
      await restartWith({
        distributions: {
          kubernetes: { versions: [{ version: 'v1.36.6', images }] },
        },
      });
    }
  });
  afterAll(async () => {
    await deleteCluster(name);
    for (const backup of (await admin.listBackups({ clusterId: id })).items) {
      await admin.deleteBackup(backup.id);
    }
  });

  it('is the same cluster, and wakes with its keys and its data', async () => {
    expect(await waitForPhase(name, 'Sleeping')).toMatchObject({
      ...stored.spec,
      id,
    });

    await admin.updateCluster(name, { sleeping: false });

    await waitForPhase(name, 'Ready');
    expect(await recall(await kubectlFor(name))).toEqual(['early', 'late']);
  });

  it('says that its etcd cannot restore, and keeps its data', async () => {
    const started = await admin.restoreCluster(name, {
      backupId: lastBackup.id,
    });

    expect(await endOf(started)).toMatchObject({
      phase: 'Failed',
      message: expect.stringContaining('etcdutl'),
    });
    await waitForPhase(name, 'Ready');
    expect(await recall(await kubectlFor(name))).toEqual(['early', 'late']);
  });

  it('is recovered from its backup, onto etcd 3.6', async () => {
    await deleteCluster(name);
    await restartWith({});

    const recovered = await createReadyCluster({
      name,
      fromBackup: { id: lastBackup.id, keepIdentity: true },
    });

    expect(recovered.id).toBe(id);
    expect(await recall(await kubectlFor(name))).toEqual(['early']);
  });
});
