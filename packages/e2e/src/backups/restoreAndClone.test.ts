import type {
  Backup,
  IssuedJoinToken,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { derivedSecret } from '@edge-cluster/dev';
import { parse } from 'yaml';
import { auditLines, HELP_DESK } from '../access/fixtures';
import {
  admin,
  clientFor,
  createCluster,
  createReadyCluster,
  env,
  eventually,
  guest,
  GUESTS,
  kubectlFor,
  kubectlWith,
  request,
  RETAIL,
  slowStoryOn,
  startDeleting,
  uniqueName,
  waitUntilGone,
  type Kubectl,
} from '../harness';
import { deployWeb, expectDnsNow } from '../harness/workload';
import { ControlPlane } from '../lifecycle/ControlPlane';
import {
  accepts,
  asUser,
  clientCertificateOf,
  UNAUTHORIZED,
} from '../support/credentials';
import { backUp, completed } from './operations';
import { filesOf, flipLastByte, keysOf, put, withDamaged } from './storedFiles';
import { recall, remember } from './tenantData';

const NODE_UIDS = [
  'get',
  'nodes',
  '--output=jsonpath={.items[*].metadata.uid}',
];

const OIDC_BINDING = 'edge-cluster:oidc-view-former';

// The tests of a distribution tell one story, in order.
describe.each(slowStoryOn('k3s'))(
  'the backups of a %s cluster',
  distribution => {
    const name = uniqueName();
    let plane: ControlPlane;
    let kubectl: Kubectl;
    let backup: Backup;
    let safety: Backup;
    let joinToken: IssuedJoinToken;
    let revoked: Kubectl;
    let sourceKubeconfig: string;
    let accountToken: string;

    const createFrom = (fromBackup: object) => ({
      name: uniqueName(),
      owner: GUESTS,
      fromBackup: { id: backup.id, ...fromBackup },
    });

    beforeAll(async () => {
      plane = new ControlPlane(
        await createReadyCluster({
          name,
          distribution,
          workers: { count: 1 },
          backup: { schedule: 'never' },
          access: [{ subject: HELP_DESK, role: 'edit', namespaces: ['shop'] }],
        }),
      );
      sourceKubeconfig = (await admin.createKubeconfig(name, {})).kubeconfig;
      kubectl = kubectlWith(sourceKubeconfig);
      await remember(kubectl, 'a', 'before the backup');
      await deployWeb(kubectl, 'hello');
      for (const kind of ['rolebinding', 'clusterrolebinding']) {
        await kubectl([
          'create',
          kind,
          OIDC_BINDING,
          '--clusterrole=view',
          '--user=former',
        ]);
      }
      accountToken = await kubectl(['create', 'token', 'default']);
      joinToken = await admin.createJoinToken(name, {}, { acceptLoss: true });
    });

    it('are taken on demand, sealed, and audited', async () => {
      await eventually(async () =>
        expect(await accepts(kubectl, joinToken.token)).toBe(true),
      );
      const grant = await admin.createKubeconfig(name, {});
      revoked = kubectlWith(grant.kubeconfig);

      const { id } = await admin.getCluster(name);
      const leftover = `${id}/${id}-20260101000000-a1b2c3.${'0'.repeat(
        16,
      )}.snapshot`;
      await put(leftover, Buffer.from('of a failed attempt'));

      backup = await backUp(name);

      await admin.revokeKubeconfig(name, grant.id);
      await remember(kubectl, 'b', 'after the backup');
      expect(backup).toMatchObject({
        cluster: name,
        owner: GUESTS,
        reason: 'OnDemand',
        distribution,
        keyId: 'dev',
      });
      expect((await guest.listBackups({ cluster: name })).items).toEqual([
        backup,
      ]);
      expect((await guest.getCluster(name)).status.lastBackup?.id).toBe(
        backup.id,
      );
      const files = await filesOf(backup.id);
      expect((await keysOf(id)).sort()).toEqual(
        files.map(({ key }) => key).sort(),
      );
      expect(files[0].content.length).toBeGreaterThan(Number(backup.sizeBytes));
      expect(
        files.filter(({ content }) =>
          /\/registry\/|PRIVATE KEY/.test(content.toString('latin1')),
        ),
      ).toEqual([]);
      expect(auditLines('finish-backup', name).join()).toContain('succeeded');
    });

    it.each<[string, number, (bytes: Buffer) => Buffer, string]>([
      ['truncated', 0, bytes => bytes.subarray(0, -1), 'is truncated'],
      ['altered', 0, flipLastByte, 'has been altered'],
      [
        'relabelled',
        1,
        bytes => Buffer.from(String(bytes).replace('OnDemand', 'Upgrade')),
        'has been altered',
      ],
    ])(
      'are refused if %s, and nothing is touched',
      async (_, file, damage, words) => {
        const pods = await plane.pods();

        const { status, body } = await withDamaged(
          (
            await filesOf(backup.id)
          )[file],
          damage,
          () =>
            request('guest', 'POST', `/clusters/${name}/restore`, {
              backupId: backup.id,
            }),
        );

        expect([status, body.error.message]).toEqual([
          400,
          expect.stringContaining(words),
        ]);
        expect((await guest.getCluster(name)).status.operation).toBeUndefined();
        expect(await plane.pods()).toEqual(pods);
      },
    );

    it('bring back the data, revoke every credential, and leave the node running', async () => {
      const worker = await plane.pods('worker');
      await kubectl(['delete', 'service/web']);

      const started = await guest.restoreCluster(name, { backupId: backup.id });
      const { status } = await completed(started);

      const fresh = await kubectlFor(name);
      await expectDnsNow(fresh);
      expect(await recall(fresh)).toEqual(['before the backup']);
      expect(await fresh(['get', 'service/web', '--output=name'])).toContain(
        'web',
      );
      for (const old of [kubectl, revoked]) {
        await expect(old(['get', 'secrets'])).rejects.toThrow(UNAUTHORIZED);
      }
      expect(await accepts(fresh, joinToken.token)).toBe(false);
      expect((await admin.listJoinTokens(name)).items).toEqual([]);
      expect((await admin.listKubeconfigs(name)).items).toHaveLength(1);
      expect(await accepts(fresh, accountToken)).toBe(true);
      expect(
        await fresh([
          'get',
          'rolebindings,clusterrolebindings',
          '--output=name',
        ]),
      ).not.toContain(OIDC_BINDING);
      expect(await plane.pods('worker')).toEqual(worker);
      expect(status.operation?.downtimeSeconds).toBeGreaterThan(0);
      expect(started.safetyBackup?.planned).toBe(true);
      safety = await guest.getBackup(String(status.operation?.safetyBackupId));
      expect(safety).toMatchObject({ reason: 'Restore', phase: 'Completed' });
      expect(
        Date.parse(String(safety.expiresAt)) -
          Date.parse(String(safety.completedAt)),
      ).toBe(7 * 86_400_000);
      expect(status.operation?.message).toContain(safety.id);
      expect(await plane.names('pvc')).not.toContain('data-datastore-0');
      expect(auditLines('finish-restore', name).join()).toContain('succeeded');
    });

    it("leave neither the key nor the store's credentials in its namespace", async () => {
      const { items } = await plane.json<{
        items: Array<{ kind: string; data?: Record<string, string> }>;
      }>('secrets,configmaps,pods,statefulsets');
      const all = items
        .flatMap(item => [
          JSON.stringify(item),
          ...Object.values(item.kind === 'Secret' ? item.data ?? {} : {}).map(
            atob,
          ),
        ])
        .join();

      expect(all).toContain('PRIVATE KEY');
      expect(all).not.toContain(env.store.secretAccessKey);
      expect(all).not.toContain(derivedSecret(env.serviceToken, 'backup-key'));
    });

    it('are not found by an id that none has', async () => {
      const id = backup.id.replace(/-\d{14}-/, '-20200101000000-');

      const { status, body } = await request(
        'admin',
        'POST',
        '/clusters',
        createFrom({ id }),
      );

      expect([status, body.error.message]).toEqual([
        400,
        expect.stringContaining('fromBackup.id: there is no such backup'),
      ]);
    });

    it('cannot recover it while it exists', async () => {
      const { status, body } = await request(
        'admin',
        'POST',
        '/clusters',
        createFrom({ keepIdentity: true }),
      );

      expect([status, body.error.message]).toEqual([
        409,
        expect.stringContaining(`still exists: it is "${name}"`),
      ]);
    });

    it.each([
      ['another team', 'retail-member', RETAIL],
      ['an editor', 'help-desk-member', HELP_DESK],
    ] as const)('cannot be cloned by %s', async (_, as, owner) => {
      const { status, body } = await request(as, 'POST', '/clusters', {
        ...createFrom({}),
        owner,
      });

      expect([status, body.error.message]).toEqual([
        403,
        expect.stringContaining('may not clone'),
      ]);
    });

    it("give a clone the same workloads, and none of the source's credentials or nodes", async () => {
      const sourceNode = await (await kubectlFor(name))(NODE_UIDS);
      const certificate = await clientCertificateOf(plane);
      const whoHasCertificate = (kubeconfig: string) =>
        kubectlWith(asUser(kubeconfig, certificate))(['auth', 'whoami']);
      expect(await whoHasCertificate(sourceKubeconfig)).toContain('till');

      const asked = createFrom({ id: safety.id });
      expect(await admin.createCluster(asked, { dryRun: true })).toMatchObject({
        workers: { count: 0 },
      });

      const clone = await createReadyCluster({
        ...asked,
        workers: { count: 1 },
      });

      const { kubeconfig } = await admin.createKubeconfig(clone.name, {});
      const there = kubectlWith(kubeconfig);
      await expectDnsNow(there);
      const [was, is] = [sourceKubeconfig, kubeconfig].map(text => parse(text));
      expect(clone).toMatchObject({ distribution, workers: { count: 1 } });
      expect(clone.access ?? []).toEqual([]);
      // It comes from the backup that the restore took, which has what that replaced.
      expect(await recall(there)).toEqual([
        'before the backup',
        'after the backup',
      ]);
      expect(is.clusters[0].cluster['certificate-authority-data']).not.toBe(
        was.clusters[0].cluster['certificate-authority-data'],
      );
      for (const token of [
        was.users[0].user.token,
        joinToken.token,
        accountToken,
      ]) {
        expect(await accepts(there, token)).toBe(false);
      }
      await expect(whoHasCertificate(kubeconfig)).rejects.toThrow(UNAUTHORIZED);
      expect(await there(NODE_UIDS)).not.toContain(sourceNode);
      await eventually(
        async () =>
          expect(await there(['logs', 'deployment/web'])).toContain('hello'),
        { timeoutMs: 150_000, intervalMs: 1_000 },
      );
      const { items } = await admin.listBackups({ cluster: clone.name });
      // Its daily one may have been due meanwhile.
      expect(items.filter(({ reason }) => reason !== 'Scheduled')).toEqual([]);
      expect(
        Date.parse(String(clone.status.nextBackupAt)) - Date.now(),
      ).toBeLessThan(86_400_000);
      await startDeleting(clone.name);
    });

    it('are finished before a deletion that follows at once, which takes a last one', async () => {
      const retail = clientFor('retail-member');
      await admin.updateCluster(
        name,
        { owner: RETAIL, workers: { count: 0 } },
        { acceptLoss: true },
      );

      const accepted = await admin.createBackup(name);
      const { safetyBackup } = await admin.deleteCluster(name);
      await waitUntilGone(name);

      const [last, earlier] = (await admin.listBackups({ cluster: name }))
        .items;
      expect(safetyBackup?.planned).toBe(true);
      expect([last, earlier]).toMatchObject([
        { reason: 'Delete', phase: 'Completed' },
        { id: accepted.id, phase: 'Completed' },
      ]);
      expect((await retail.listDeletedClusters({ q: name })).items).toEqual([
        {
          name,
          id: backup.clusterId,
          owner: RETAIL,
          distribution,
          version: backup.version,
          backupId: last.id,
          backedUpAt: last.createdAt,
          expiresAt: expect.any(String),
        },
      ]);
      expect((await guest.listDeletedClusters({ q: name })).items).toEqual([]);
    });

    it('outlive it with its last owner, out of reach of the former one and of a new cluster of its name', async () => {
      const query = { clusterId: backup.clusterId };
      const retail = clientFor('retail-member');

      await createCluster({ name, owner: GUESTS, sleeping: true });

      expect((await admin.listBackups({ cluster: name })).items).toEqual([]);
      expect((await guest.listBackups(query)).items).toEqual([]);
      await expect(guest.deleteBackup(backup.id)).rejects.toMatchObject({
        statusCode: 403,
      });
      const { items } = await retail.listBackups(query);
      expect(items).toContainEqual({ ...backup, owner: RETAIL });
      for (const { id } of items) {
        await retail.deleteBackup(id);
      }
      expect(await keysOf(backup.clusterId)).toEqual([]);
    });
  },
);
