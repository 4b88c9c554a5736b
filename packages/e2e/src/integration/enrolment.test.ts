import type { Enrolment } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  admin,
  createReadyCluster,
  eventually,
  guest,
  kubectlWith,
  request,
  waitForPhase,
  type Kubectl,
} from '../harness';
import { accepts, asUser } from '../support/credentials';
import { Applicant } from './support/Applicant';
import { putNode } from './support/host';
import { requestNodeKey } from './support/nodeKeys';
import { offering, usePodRunner } from './support/PodRunner';
import {
  notifications,
  restartPlugin,
  startPlugin,
  stopTestBackend,
} from './support/testBackend';

const runner = usePodRunner();
runner.takesDevices = true;

let name: string;
let version: string;
let kubeconfig: string;
let kubectl: Kubectl;

const machine = (hostname: string) => new Applicant(hostname, version);
const nodes = async () =>
  (await guest.listNodes(name)).items.map(node => node.name);
const usesOf = async (id: string) =>
  (await guest.listJoinTokens(name)).items.find(row => row.id === id)?.uses;
const decide = (id: string, verb: string) =>
  request('guest', 'POST', `/clusters/${name}/enrolments/${id}/${verb}`);

async function requestsOf(tokenId: string): Promise<string[]> {
  const { items } = await kubectl.json<{
    items: Array<{ metadata: { name: string }; spec: { username: string } }>;
  }>(['get', 'csr']);
  return items
    .filter(({ spec }) => spec.username === `system:bootstrap:${tokenId}`)
    .map(({ metadata }) => metadata.name);
}

async function rowOf(applicant: Applicant): Promise<Enrolment> {
  const fingerprint = await applicant.fingerprint();
  return eventually(async () => {
    const { items } = await guest.listEnrolments(name);
    const rows = items.filter(row => row.fingerprint === fingerprint);
    expect(rows).toHaveLength(1);
    return rows[0];
  });
}

function certificateRequest(metadata: object, signerName: string): object {
  const pem = execFileSync(
    'openssl',
    'req -new -newkey ed25519 -nodes -keyout /dev/null -subj /CN=a'.split(' '),
    { stdio: 'pipe' },
  );
  return {
    apiVersion: 'certificates.k8s.io/v1',
    kind: 'CertificateSigningRequest',
    metadata: { generateName: 'test-', ...metadata },
    spec: {
      request: pem.toString('base64'),
      signerName,
      usages: ['client auth'],
    },
  };
}

const KUBELET_SIGNER = 'kubernetes.io/kube-apiserver-client-kubelet';

const createAs = (token: string, input: object) =>
  kubectlWith(asUser(kubeconfig, { token }))(
    ['create', '--validate=false', '--filename=-'],
    { input },
  );

beforeAll(async () => {
  await putNode('node');
  await startPlugin({
    distributions: offering(),
    host: { tenantRoute: 'portForward' },
  });
  ({ name, version } = await createReadyCluster({
    exposure: { hostname: runner.hostname },
  }));
  ({ kubeconfig } = await admin.createKubeconfig(name));
  kubectl = kubectlWith(kubeconfig);
  // No kubelet runs it here, and a cluster with a node would wait for it.
  await kubectl([
    'scale',
    'deployment/coredns',
    '--namespace=kube-system',
    '--replicas=0',
  ]);
});

describe('a join token', () => {
  it.each([
    [{ ttl: '8d' }, 400, 'ttl: must be from 1s to 7d'],
    [{ ttl: '366d', nodeName: 'a' }, 400, 'ttl: must be from 1s to 365d'],
    [{ maxUses: 0 }, 400, 'maxUses'],
    [
      { requireApproval: true, token: 'abcdef.0123456789abcdef' },
      400,
      'token: cannot be chosen',
    ],
    [{ ttl: '365d', nodeName: 'a' }, 201, '"maxUses":1,"uses":0'],
    [{ ttl: '365d', requireApproval: true }, 201, '"requireApproval":true'],
  ])('of %j gives %d', async (terms, status, text) => {
    const path = `/clusters/${name}/join-tokens`;
    const answer = await request('guest', 'POST', path, terms);

    expect(answer.status).toBe(status);
    expect(JSON.stringify(answer.body)).toContain(text);
  });

  it.each([
    [undefined, 1],
    [2, 2],
  ])(
    'with maxUses %s admits %d of four machines that race while the backend restarts',
    async (maxUses, count) => {
      const issued = await guest.createJoinToken(name, { maxUses });
      const racers = [...'abcd'].map(id => machine(`race-${count}-${id}`));
      await stopTestBackend();

      const runs = Promise.all(racers.map(one => one.run(issued.command)));
      await Promise.all(racers.map(one => one.fingerprint()));
      await restartPlugin();
      const codes = await runs;

      const winners = racers.filter((_, index) => codes[index] === 0);
      expect(winners).toHaveLength(count);
      expect(
        (await nodes()).filter(node => node.startsWith(`race-${count}`)),
      ).toEqual(winners.map(winner => winner.name));
      for (const loser of racers.filter(one => !winners.includes(one))) {
        expect(loser.output).toMatch(/Cannot join.*used up/);
      }
      expect(await usesOf(issued.id)).toBe(count);
      await eventually(async () =>
        expect(await accepts(kubectl, issued.token)).toBe(false),
      );
    },
  );

  it('spends one use on a machine that fails, tries again and runs the command twice', async () => {
    const { id, command } = await guest.createJoinToken(name, { maxUses: 2 });
    const till = machine(`long-${'name-'.repeat(11)}1`);
    writeFileSync(join(till.root, 'broken'), '');

    expect(await till.run(command)).toBe(1);
    expect(till.output).toContain('kubeadm has failed');
    const twin = machine(till.name);
    expect(await twin.run(command)).toBe(1);
    expect(twin.output).toContain('another machine has a certificate');
    rmSync(join(till.root, 'broken'));
    writeFileSync(
      join(till.root, `var/lib/edge-cluster/join/${till.name}.crt`),
      'cut short',
    );
    expect(await till.run(command)).toBe(0);
    expect(await till.run(command)).toBe(0);

    expect(till.output).toContain('has already joined');
    expect(await usesOf(id)).toBe(1);
  });

  it('counts a kubelet that brings it without the command', async () => {
    const { id, token } = await guest.createJoinToken(name);
    const holder = asUser(kubeconfig, { token });

    await requestNodeKey(holder, 'plain-1');

    await expect(requestNodeKey(holder, 'plain-2')).rejects.toThrow('used up');
    expect(await usesOf(id)).toBe(1);
  });

  it('leaves no certificate that works as a later machine of its name', async () => {
    const issue = () => guest.createJoinToken(name, { nodeName: 'reserved' });
    const { id, token } = await issue();
    const key = await requestNodeKey(asUser(kubeconfig, { token }), 'reserved');
    await guest.revokeJoinToken(name, id);
    const till = machine('reserved');

    expect(await till.run((await issue()).command)).toBe(1);
    expect(till.output).toContain('retire that name with force=true');
    await guest.retireNode(name, 'reserved', { force: true });
    await eventually(() =>
      expect(
        kubectlWith(key)(['get', '--raw=/api/v1/services']),
      ).rejects.toThrow('this-device-is-retired'),
    );
    await waitForPhase(name, 'Ready');

    expect(await till.run((await issue()).command)).toBe(0);
    await expect(
      kubectlWith(key)(['get', '--raw=/api/v1/nodes/reserved']),
    ).rejects.toThrow('this-device-is-retired');
    await eventually(async () =>
      expect(
        await kubectl([
          'get',
          'configmaps',
          '--namespace=kube-system',
          '--output=jsonpath={..data.reservation}',
        ]),
      ).not.toContain('"reserved"'),
    );
  });

  it('has one request of a machine that is refused again and again', async () => {
    const first = await guest.createJoinToken(name);
    await requestNodeKey(asUser(kubeconfig, { token: first.token }), 'taken');
    const { id, command } = await guest.createJoinToken(name);
    const till = machine('taken');

    for (let count = 0; count < 3; count++) {
      expect(await till.run(command)).toBe(1);
      expect(till.output).toContain('has a certificate as taken');
    }

    expect(await requestsOf(id)).toEqual([expect.stringMatching(/-2$/)]);
  });

  it('has one request of a machine that tries while the backend is down, which is answered after the token is issued anew', async () => {
    const { id, token, command } = await guest.createJoinToken(name);
    const till = machine('persistent');
    await stopTestBackend();

    for (let count = 0; count < 2; count++) {
      const run = till.run(command);
      await eventually(async () =>
        expect(till.output).toContain('not answered'),
      );
      till.cutPower();
      await run;
    }

    const requests = await requestsOf(id);
    await kubectl([
      'delete',
      `secret/bootstrap-token-${id}`,
      '--namespace=kube-system',
    ]);
    await restartPlugin();
    expect(requests).toHaveLength(1);
    await guest.createJoinToken(name, { token });
    expect(await till.run(command)).toBe(0);
  });

  it('names the cause when it is wrong', async () => {
    const { token, command } = await guest.createJoinToken(name);
    const till = machine('mistyped');

    expect(
      await till.run(command.replace(token, 'abcdef.0123456789abcdef')),
    ).toBe(1);

    expect(till.output).toContain('does not accept the token');
  });

  it('can store only small requests for a node, and is revoked for too many', async () => {
    const { id, token } = await guest.createJoinToken(name);
    for (const odd of [
      certificateRequest({}, 'example.com/other'),
      certificateRequest(
        { annotations: { a: 'a'.repeat(300) } },
        KUBELET_SIGNER,
      ),
      certificateRequest({ finalizers: ['example.com/a'] }, KUBELET_SIGNER),
    ]) {
      await expect(createAs(token, odd)).rejects.toThrow('may only ask');
    }

    const items = Array(501).fill(certificateRequest({}, KUBELET_SIGNER));
    await createAs(token, { apiVersion: 'v1', kind: 'List', items });

    await eventually(async () => expect(await usesOf(id)).toBeUndefined());
    const events = await guest.listEvents(name, { source: 'change' });
    const refusals = events.items.filter(({ message }) =>
      message.includes("no device's"),
    );
    expect(refusals.length).toBeLessThanOrEqual(10);
    await kubectl([
      'delete',
      '--raw=/apis/certificates.k8s.io/v1/certificatesigningrequests',
    ]);
  });
});

describe('a join token that needs approval', () => {
  const issue = (maxUses?: number) =>
    guest.createJoinToken(name, { requireApproval: true, maxUses });

  it('is no bootstrap token, reads nothing, and ends when it is revoked', async () => {
    const { id, token } = await issue();
    const holder = kubectlWith(asUser(kubeconfig, { token }));

    expect(await holder(['auth', 'whoami'])).not.toMatch(/bootstrappers|nodes/);
    for (const path of [
      'nodes/a',
      'services',
      'namespaces/kube-system/secrets',
    ]) {
      await expect(holder(['get', `--raw=/api/v1/${path}`])).rejects.toThrow(
        'Forbidden',
      );
    }
    await guest.revokeJoinToken(name, id);
    await eventually(async () =>
      expect(await accepts(kubectl, token)).toBe(false),
    );
  });

  it('admits the key that was approved, and not another machine of that name', async () => {
    const { id, command, expiresAt } = await issue();
    const [till, twin] = [machine('till'), machine('till')];
    const runs = Promise.all([till.run(command), twin.run(command)]);
    const [row, other] = [await rowOf(till), await rowOf(twin)];
    expect(row).toMatchObject({
      name: 'till',
      address: '127.0.0.1',
      state: 'Waiting',
      tokenId: id,
      expiresAt,
    });
    expect(await nodes()).not.toContain('till');
    await eventually(async () =>
      expect(notifications.map(({ payload }) => payload.title)).toContain(
        `A device waits to join ${name}`,
      ),
    );

    expect(await guest.approveEnrolment(name, row.id)).toMatchObject({
      state: 'Approved',
    });

    expect(await runs).toEqual([0, 1]);
    expect(twin.output).toContain('used up');
    expect((await decide(row.id, 'approve')).status).toBe(200);
    expect((await decide(row.id, 'reject')).status).toBe(409);
    expect((await decide(other.id, 'approve')).status).toBe(404);
    expect((await guest.listEnrolments(name)).items).toEqual([]);
    const { items } = await guest.listEvents(name, { source: 'change' });
    expect(items.map(({ message }) => message)).toContain(
      `user:default/guest approved the device till, with the key ${row.fingerprint}`,
    );
  });

  it('gives its one use to one of two approvals that race', async () => {
    const { id, command } = await issue();
    const tills = [machine('first'), machine('second')];
    const runs = Promise.all(tills.map(till => till.run(command)));
    const rows = await Promise.all(tills.map(rowOf));

    const answers = await Promise.all(
      rows.map(row => decide(row.id, 'approve')),
    );

    expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
    expect((await runs).sort()).toEqual([0, 1]);
    expect(await usesOf(id)).toBe(1);
  });

  it('keeps a rejected machine out, and its use for another', async () => {
    const { id, command } = await issue();
    const till = machine('stranger');
    const run = till.run(command);
    const row = await rowOf(till);

    await guest.rejectEnrolment(name, row.id);

    expect(await run).toBe(3);
    expect(await till.run(command)).toBe(3);
    expect(till.output).toContain('has rejected this machine');
    expect((await decide(row.id, 'approve')).status).toBe(409);
    expect(await usesOf(id)).toBe(0);
  });

  it("keeps a machine waiting through a power cut, a clean-up of requests, a sleep and another's retirement", async () => {
    const { command } = await issue(2);
    const [gone, till] = [machine('gone'), machine('patient')];
    const [joining, cut] = [gone.run(command), till.run(command)];
    const row = await rowOf(till);
    await guest.approveEnrolment(name, (await rowOf(gone)).id);
    await joining;
    till.cutPower();
    await cut;

    const run = till.run(command);
    await eventually(async () => expect(till.output).toContain('Waiting for'));
    await kubectl(['delete', 'csr', '--all']);
    await eventually(async () =>
      expect(await kubectl(['get', 'csr', '--output=name'])).not.toBe(''),
    );
    await guest.retireNode(name, 'gone');
    await admin.updateCluster(name, { sleeping: true });
    await waitForPhase(name, 'Sleeping');
    expect((await decide(row.id, 'approve')).status).toBe(409);
    await admin.updateCluster(name, { sleeping: false });
    await waitForPhase(name, 'Ready');
    expect(await rowOf(till)).toEqual(row);
    await guest.approveEnrolment(name, row.id);

    expect(await run).toBe(0);
    expect(till.output).toContain('cannot be reached');
    expect(await nodes()).toContain('patient');

    expect(await gone.run((await guest.createJoinToken(name)).command)).toBe(0);
    expect(gone.output).toContain('This machine has joined as gone');
  });
});
