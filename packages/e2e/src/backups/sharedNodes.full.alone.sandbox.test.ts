import {
  type Backup,
  type Cluster,
  lossesOf,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  createReadyCluster,
  deleteCluster,
  eventually,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  slowStoryOn,
  startDeleting,
  volumesOf,
  waitForPhase,
} from '../harness';
import { object, podSpec, textOf, workload } from '../support/manifests';
import { addSecondHost, SECOND_HOST } from '../support/secondHost';
import { backUp, completed, expectNothingOn } from './operations';

const SHARED = { workers: { shared: true } };

/** A Deployment and a Service of this name, which serve the files of a claim of this name. */
function fileServer(name: string): string {
  const pod = podSpec(
    {
      command: ['httpd', '-f', '-p', '8080', '-h', '/data'],
      volumeMounts: [{ name: 'data', mountPath: '/data' }],
    },
    { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: name } }] },
  );
  return textOf(
    object('PersistentVolumeClaim', name, {
      spec: {
        accessModes: ['ReadWriteOnce'],
        resources: { requests: { storage: '1Mi' } },
      },
    }),
    workload('Deployment', name, pod),
    object('Service', name, {
      spec: { selector: { app: name }, ports: [{ port: 8080 }] },
    }),
  );
}

/** Runs a script in the Deployment's pod, once that has started. */
function runIn(kubectl: Kubectl, name: string, script: string) {
  return eventually(
    () => kubectl(['exec', `deployment/${name}`, '--', 'sh', '-c', script]),
    { timeoutMs: 90_000, intervalMs: 1_000 },
  );
}

/** Asserts that the volume is empty, and that the Service's name leads to this cluster's own pod. */
async function expectEmptyAndServing(kubectl: Kubectl, text: string) {
  expect(await runIn(kubectl, 'files', 'ls /data')).toBe('');
  const script = `printf ${text} > /data/page; timeout 3 wget -qO- http://files:8080/page`;
  expect(await runIn(kubectl, 'files', script)).toBe(text);
}

beforeAll(addSecondHost);

// The tests of a distribution tell one story, in order.
describe.each(slowStoryOn('k3s'))(
  'a %s cluster with shared nodes and a claim',
  distribution => {
    let cluster: Cluster;
    let kubectl: Kubectl;
    let backup: Backup;

    beforeAll(async () => {
      cluster = await createReadyCluster({ distribution, ...SHARED });
      kubectl = await kubectlFor(cluster.name);
      await kubectl(['apply', '--filename=-'], { input: fileServer('files') });
      await expectEmptyAndServing(kubectl, 'before');
      backup = await backUp(cluster.name);
    });

    afterAll(() => startDeleting(cluster.name));

    it('keeps the present data of its volumes through a restore', async () => {
      await runIn(kubectl, 'files', 'printf after > /data/page');
      await kubectl(['apply', '--filename=-'], { input: fileServer('later') });
      await runIn(kubectl, 'later', 'printf kept > /data/page');

      await completed(
        await admin.restoreCluster(cluster.name, { backupId: backup.id }),
      );

      kubectl = await kubectlFor(cluster.name);
      expect(await runIn(kubectl, 'files', 'cat /data/page')).toBe('after');
      expect(await kubectl(['get', 'pvc', '--output=name'])).toBe(
        'persistentvolumeclaim/files\n',
      );
    });

    it('names every volume that a move would lose, also one that the restore took out', async () => {
      const refusal = await admin
        .moveCluster(cluster.name, { host: SECOND_HOST })
        .catch(error => error);

      expect(lossesOf(refusal)).toMatchObject([
        { kind: 'Volume', name: 'default/files' },
        { kind: 'Volume', name: 'default/later' },
      ]);
      await kubectl(['apply', '--filename=-'], { input: fileServer('later') });
      expect(await runIn(kubectl, 'later', 'cat /data/page')).toBe('kept');
    });

    it('is cloned only on request for shared nodes, with an empty volume', async () => {
      const fromBackup = { id: backup.id };
      await expect(createCluster({ fromBackup })).rejects.toThrow(
        'workers.shared: must be true',
      );

      const { name } = await createCluster({ fromBackup, ...SHARED });
      await waitForPhase(name, 'Ready');

      await expectEmptyAndServing(await kubectlFor(name), 'clone');
      expect(await runIn(kubectl, 'files', 'cat /data/page')).toBe('after');
      await deleteCluster(name);
    });

    it('moves with empty volumes once that is accepted, and leaves nothing', async () => {
      const { status } = await completed(
        await admin.moveCluster(
          cluster.name,
          { host: SECOND_HOST },
          { acceptLoss: true },
        ),
      );

      expect(status.operation?.message).toContain('start with empty volumes');
      await expectEmptyAndServing(await kubectlFor(cluster.name), 'moved');
      await expectNothingOn('default', cluster);
      const pods = `${cluster.status.namespace}-pods`;
      expect(await hostKubectl(['get', 'namespaces'])).not.toContain(pods);
      expect(await volumesOf(pods)).toEqual([]);
    });
  },
);
