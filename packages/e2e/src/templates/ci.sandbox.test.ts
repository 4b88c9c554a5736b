import { existsSync } from 'node:fs';
import { derivedSecret } from '@edge-cluster/dev';
import {
  admin,
  createCluster,
  env,
  eventually,
  findCluster,
  RETAIL,
  uniqueName,
} from '../harness';
import { runCiScript } from './ciScript';

// Only on the sandbox, which installs curl and jq.

const token = derivedSecret(env.serviceToken, 'retail-ci');

async function runJob(name: string, command: string, variables = {}) {
  const job = await runCiScript(
    'docs/api.md',
    {
      BACKSTAGE_TOKEN: token,
      CLUSTER_OWNER: RETAIL,
      CLUSTER_NAME: name,
      ...variables,
    },
    ['sh', '-ec', command],
  );
  expect(job.curlCalls).toContain('/api/edge-cluster/v1/clusters');
  expect(job.log + job.curlCalls).not.toContain(token);
  return job;
}

const expectGoing = (name: string) =>
  eventually(async () =>
    expect(['Deleting', undefined]).toContain(
      (await findCluster(name))?.status.phase,
    ),
  );

describe('the CI script of the manual', () => {
  it('creates, uses and deletes a cluster, and shows no credential', async () => {
    const name = uniqueName('ci');

    const { status, log } = await runJob(
      name,
      'kubectl create configmap proof; kubectl get node/shared; stat -c "mode %a of %n" "$KUBECONFIG"; env',
      { CLUSTER_WORKERS: 'shared' },
    );

    expect({ status, log }).toEqual({
      status: 0,
      log: expect.stringContaining('configmap/proof created'),
    });
    const kubeconfig = /^mode 600 of (.+)$/m.exec(log)?.[1];
    expect(kubeconfig).toBeDefined();
    expect(existsSync(String(kubeconfig))).toBe(false);
    expect(log).not.toContain('eyJhbGci');
    await expectGoing(name);
  });

  it('deletes the cluster when the job fails', async () => {
    const name = uniqueName('ci');

    expect(
      await runJob(name, 'true', { CLUSTER_WAIT_SECONDS: '0' }),
    ).toMatchObject({
      status: 1,
      log: expect.stringMatching(/did not become Ready.*Deleting cluster/s),
    });
    await expectGoing(name);
  });

  it("gives the API's reason, and spares a cluster that had the name", async () => {
    const { name } = await createCluster({ owner: RETAIL, sleeping: true });

    const { status, log } = await runJob(name, 'true');

    expect(status).not.toBe(0);
    expect(log).toContain('is taken');
    expect((await admin.getCluster(name)).status.phase).not.toBe('Deleting');
  });
});
