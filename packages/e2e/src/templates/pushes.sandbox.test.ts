import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { derivedSecret } from '@edge-cluster/dev';
import { chartRepository } from '@edge-cluster/sandbox';
import {
  admin,
  clientFor,
  createCluster,
  env,
  eventually,
  fetchUrl,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  request,
  RETAIL,
  tempPath,
  uniqueName,
} from '../harness';
import { run } from '../harness/run';
import { object, podSpec, textOf, workload } from '../support/manifests';
import { runCiScript } from './ciScript';

// Only on the sandbox, which installs curl and jq, and has a gateway.

const token = derivedSecret(env.serviceToken, 'retail-ci');
const retail = clientFor('retail-member');
const name = uniqueName('pr');
const repository = tempPath('repository');
let kubectl: Kubectl;

const web = (script: string) =>
  textOf(
    workload(
      'Deployment',
      'web',
      podSpec({
        command: ['sh', '-c', script],
        envFrom: [{ configMapRef: { name: 'settings' } }],
      }),
    ),
  );
const FIRST = {
  'base/kustomization.yaml': 'resources: [web.yaml, banner.yaml]',
  'base/web.yaml': web('sleep 3600'),
  'base/banner.yaml': textOf(object('ConfigMap', 'banner')),
  'pr/kustomization.yaml':
    'resources: [../base]\nconfigMapGenerator: [{ name: settings, envs: [.env] }]',
  'pr/.env': 'COLOUR=red\n',
  'README.md': 'This is no manifest: [',
};
const SECOND = {
  ...FIRST,
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'pr/.env': 'COLOUR=blue\n',
};
const BROKEN = {
  ...SECOND,
  'base/web.yaml': web('echo The till has no prices; exit 3'),
};

async function push(
  files: Record<string, string>,
  overlay: string[] = [],
  cluster = name,
) {
  rmSync(repository, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(repository, path)), { recursive: true });
    writeFileSync(join(repository, path), text);
  }
  const job = await runCiScript(
    'docs/pipelines.md',
    {
      BACKSTAGE_TOKEN: token,
      CLUSTER_OWNER: RETAIL,
      CLUSTER_NAME: cluster,
    },
    [repository, ...overlay],
  );
  expect(job.log + job.curlCalls).not.toContain(token);
  return { status: job.status, log: job.log };
}

const colour = () =>
  kubectl(['exec', 'deployment/web', '--', 'sh', '-c', 'echo -n $COLOUR']);
const configMaps = async () =>
  (await kubectl(['get', 'configmaps', '--output=name'])).match(
    /banner|settings/g,
  );

// The tests tell one story, in order.
describe('the preview script of the manual', () => {
  let first: { id: string; expiresAt?: string };

  it('creates the cluster and deploys on the first push', async () => {
    expect(await push(FIRST, ['pr'])).toEqual({
      status: 0,
      log: expect.stringMatching(/Creating.*3 objects.*Every object is ready/s),
    });
    first = await admin.getCluster(name);
    kubectl = await kubectlFor(name);
    expect(await colour()).toBe('red');
    expect(await configMaps()).toEqual(['banner', 'settings']);
  });

  it('updates the cluster and the app, and prunes, on the second', async () => {
    expect(await push(SECOND, ['pr'])).toEqual({
      status: 0,
      log: expect.stringMatching(
        /Updating.*Pruned ConfigMap banner.*is ready/s,
      ),
    });
    const second = await admin.getCluster(name);
    expect(second.id).toBe(first.id);
    expect(String(second.expiresAt) > String(first.expiresAt)).toBe(true);
    await eventually(async () => expect(await colour()).toBe('blue'));
    expect(await configMaps()).toEqual(['settings']);
  });

  it('fails with the cause on the third, whose app crashes', async () => {
    expect(await push(BROKEN, ['pr'])).toEqual({
      status: 1,
      log: expect.stringMatching(
        /Failed: Deployment web: The pod web-.* ended with code 3.*The till has no prices/s,
      ),
    });
  });

  it('passes again on a push of plain manifests that mends it, and prints its warnings and its URL', async () => {
    const files = {
      'web.YAML': web('echo Open >/tmp/index.html; httpd -f -p 8080 -h /tmp'),
      'expose.yaml': textOf(
        object('Service', 'web', {
          spec: {
            type: 'LoadBalancer',
            selector: { app: 'web' },
            ports: [{ port: 8080 }],
          },
        }),
        object('Ingress', 'web', {
          spec: {
            defaultBackend: {
              service: { name: 'web', port: { number: 8080 } },
            },
          },
        }),
      ),
      'more/settings.json': textOf(object('ConfigMap', 'settings')),
      '.github/workflow.yaml': 'on: push',
      'README.md': FIRST['README.md'],
    };
    const { status, log } = await push(files);

    expect({ status, log }).toEqual({
      status: 0,
      log: expect.stringMatching(
        /Warning: expose.yaml.*only inside the cluster.*Every object is ready/s,
      ),
    });
    const url = /^Ingress default\/web is at (.+)$/m.exec(log)?.[1];
    expect(await fetchUrl(String(url))).toMatchObject({ body: 'Open\n' });
  });
});

it('refuses to make a preview of a cluster that is none', async () => {
  const store = await createCluster({
    owner: RETAIL,
    workers: { shared: true },
    sleeping: true,
  });

  expect(await push(FIRST, ['pr'], store.name)).toEqual({
    status: 1,
    log: expect.stringContaining('lacks the label purpose=preview'),
  });
  expect((await admin.getCluster(store.name)).expiresAt).toBeUndefined();
});

describe('a wait', () => {
  const restartPolicy = 'Never';
  const cases = {
    'no-image': [
      workload(
        'Deployment',
        'no-image',
        podSpec({ image: 'sandbox.invalid/none:1' }),
      ),
      /cannot start: Failed to pull image "sandbox.invalid\/none:1"/,
    ],
    'bad-name': [
      workload('DaemonSet', 'bad-name', podSpec({ image: 'Not A Name' })),
      /cannot start: .*Not A Name/,
    ],
    'no-secret': [
      workload(
        'StatefulSet',
        'no-secret',
        podSpec({ envFrom: [{ secretRef: { name: 'login' } }] }),
      ),
      /cannot start: .*secret "login" not found/,
    ],
    'no-volume': [
      object('Pod', 'no-volume', {
        spec: podSpec(
          { volumeMounts: [{ name: 'a', mountPath: '/a' }] },
          { volumes: [{ name: 'a', configMap: { name: 'files' } }] },
        ),
      }),
      /cannot start: .*configmap "files" not found/,
    ],
    'no-quota': [
      workload(
        'Deployment',
        'no-quota',
        podSpec({
          resources: { requests: { memory: '1Ti' }, limits: { memory: '1Ti' } },
        }),
      ),
      /cannot be scheduled: .*exceeded quota/,
    ],
    'no-room-for-claim': [
      object('PersistentVolumeClaim', 'huge', {
        spec: {
          accessModes: ['ReadWriteOnce'],
          resources: { requests: { storage: '100Ti' } },
        },
      }),
      /not bound: .*exceeded quota/,
    ],
    migration: [
      object('Job', 'migration', {
        spec: {
          backoffLimit: 0,
          template: {
            spec: podSpec({ command: ['false'] }, { restartPolicy }),
          },
        },
      }),
      /backoff limit\. The pod migration-.* ended with code 1/,
    ],
  } as const;

  const settled = (inventory: string) =>
    eventually(async () => {
      const { objects, ready } = await retail.getInventory(name, inventory, {
        waitFor: '20s',
      });
      if (!ready) {
        expect(objects).toContainEqual(
          expect.objectContaining({ state: 'Failed' }),
        );
      }
      return objects;
    });

  beforeAll(async () => {
    for (const [inventory, [broken]] of Object.entries(cases)) {
      await retail.applyManifests(name, { content: textOf(broken), inventory });
    }
  });

  it.each(Object.entries(cases))(
    'ends with the cause for %s',
    async (inventory, [, cause]) => {
      expect(await settled(inventory)).toMatchObject([
        { state: 'Failed', message: expect.stringMatching(cause) },
      ]);
      await retail.deleteInventory(name, inventory);
    },
  );

  it('goes on for an app that crashes until its database is up', async () => {
    const serve = 'sleep 25; touch /tmp/up; exec httpd -f -p 8080 -h /tmp';
    const probe = { tcpSocket: { port: 8080 }, periodSeconds: 1 };
    const connect =
      'timeout 2 wget -qO- http://$DB_SERVICE_HOST/up && sleep 3600';
    const content = textOf(
      workload(
        'Deployment',
        'db',
        podSpec({ command: ['sh', '-c', serve], readinessProbe: probe }),
      ),
      object('Service', 'db', {
        spec: {
          selector: { app: 'db' },
          ports: [{ port: 80, targetPort: 8080 }],
        },
      }),
      workload(
        'Deployment',
        'app',
        podSpec({ command: ['sh', '-c', connect] }),
      ),
    );
    await retail.applyManifests(name, { content, inventory: 'slow' });

    expect((await settled('slow')).filter(each => each.message)).toEqual([]);
    expect(
      await kubectl([
        'get',
        'pods',
        '-l=app=app',
        '-o=jsonpath={..restartCount}',
      ]),
    ).toMatch(/^[2-9]$/);
  });
});

describe('kustomize', () => {
  const post = (files: Record<string, string>) =>
    request('retail-member', 'POST', `/clusters/${name}/manifests`, {
      files: Object.entries(files).map(([path, content]) => ({
        name: path,
        content,
      })),
    });

  it('gives what the program gives by itself, for files that take several Secrets', async () => {
    const files: Record<string, string> = {
      'kustomization.yaml': JSON.stringify({
        namePrefix: 'x-',
        configMapGenerator: ['a', 'b', 'c'].map(id => ({
          name: id,
          files: [`${id}.txt`],
        })),
      }),
    };
    const folder = tempPath('large');
    mkdirSync(folder);
    for (const id of ['a', 'b', 'c']) {
      files[`${id}.txt`] = randomBytes(600_000).toString('base64');
    }
    Object.entries(files).forEach(([path, text]) =>
      writeFileSync(join(folder, path), text),
    );

    expect((await post(files)).status).toBe(200);

    const built = await run(join(env.binDir, 'kustomize'), ['build', folder]);
    expect(
      await kubectl(['diff', '--server-side', '--filename=-'], {
        input: built,
      }),
    ).toBe('');
  });

  it.each([
    [
      { 'kustomization.yaml': 'resources: [gone.yaml]' },
      /cannot build \.: .*gone\.yaml.*no such file/s,
    ],
    [
      {
        'kustomization.yaml':
          'secretGenerator: [{ name: a, literals: [marker-of-a-secret] }]',
      },
      /invalid literal source \*\*\*/,
    ],
    [
      {
        'kustomization.yaml': JSON.stringify({
          patches: [
            { patch: 'kind: Secret\n  stringData:\n password: marker' },
          ],
        }),
      },
      /unable to parse SM or JSON patch from \*\*\*/,
    ],
    // The host's own chart repository would answer, if the pod could reach it.
    [
      {
        'kustomization.yaml': `configMapGenerator: [{ name: a, files: ['a=${chartRepository.url}/index.yaml'] }]`,
      },
      /proxyconnect/,
    ],
  ])('says why it cannot build %j', async (files, cause) => {
    const { status, body } = await post(files);

    expect([status, body.error.message]).toEqual([
      400,
      expect.stringMatching(cause),
    ]);
    expect(body.error.message).not.toContain('marker');
  });

  it('leaves nothing on the host', async () => {
    const { namespace } = (await admin.getCluster(name)).status;
    await eventually(async () =>
      expect(
        await hostKubectl([
          'get',
          'jobs,pods,secrets',
          `--namespace=${namespace}`,
          '--output=name',
        ]),
      ).not.toContain('kustomize'),
    );
  });
});
