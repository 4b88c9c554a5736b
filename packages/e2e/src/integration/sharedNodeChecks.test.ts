import { installGatewayApi } from '@edge-cluster/sandbox';
import {
  admin,
  env,
  eventually,
  GUESTS,
  hostKubectl,
  request,
  uniqueName,
} from '../harness';
import { admissionPolicy } from '../support/admissionPolicy';
import { deployedObjects } from '../support/extraHosts';
import { applyToHost, putNode, storageClass } from './support/host';
import { startPlugin } from './support/testBackend';

const CRD = 'crd/edgeclusters.edgecluster.dev';
const HOST = {
  exposure: { type: 'ClusterIP' },
  addressRanges: ['10.201.0.0/16'],
  sharedNodes: { allowedOwners: ['*'] },
  gateway: { name: 'apps', namespace: 'default', domain: 'apps.example.com' },
};

/** The host is read again at most twice a second. */
function expectCheck(name: string, status: string, words: string) {
  return eventually(
    async () =>
      expect((await admin.checkHost('default')).items).toContainEqual({
        name,
        status,
        message: expect.stringContaining(words),
      }),
    { timeoutMs: 15_000 },
  );
}

/** Asserts that the check fails, and refuses only clusters with shared nodes. */
async function expectFailure(name: string, words: string) {
  await expectCheck(name, 'Fail', words);
  const [shared, plain] = await Promise.all(
    [true, false].map(isShared =>
      request('guest', 'POST', '/clusters?dryRun=true', {
        name: uniqueName(),
        owner: GUESTS,
        workers: { shared: isShared },
      }),
    ),
  );
  expect([shared.status, plain.status]).toEqual([409, 202]);
  expect(shared.body.error.message).toContain(`fails the check "${name}"`);
}

function putGateway(listener: object) {
  return applyToHost({
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'Gateway',
    metadata: { name: 'apps', namespace: 'default' },
    spec: {
      gatewayClassName: 'any',
      listeners: [{ name: 'web', protocol: 'HTTP', port: 80, ...listener }],
    },
  });
}

function selecting(selector: object) {
  return { allowedRoutes: { namespaces: { from: 'Selector', selector } } };
}

beforeAll(async () => {
  await putNode('node');
  await startPlugin({ host: HOST });
});

it('passes a host that has the files of deploy/', async () => {
  await expectCheck('sharedRights', 'Pass', 'each syncer');
  await expectCheck('sharedPodSecurity', 'Pass', 'enforces Pod Security');
  await expectCheck('sharedStorage', 'Pass', 'on offer are: local');
});

it("fails without the syncer's role, or the right to bind it", async () => {
  await hostKubectl(['delete', 'clusterrole/edge-cluster-syncer']);
  await expectFailure('sharedRights', 'no ClusterRole edge-cluster-syncer');

  await applyToHost(
    ...deployedObjects().map(({ rules, ...rest }) => ({
      ...rest,
      rules: rules?.filter(({ verbs }) => !verbs.includes('bind')),
    })),
  );
  await expectFailure('sharedRights', 'bind clusterroles');

  await applyToHost(...deployedObjects());
  await expectCheck('sharedRights', 'Pass', '');
});

it("fails while the host refuses the pods' namespace", async () => {
  const expression = "!object.metadata.name.endsWith('-pods')";
  const items = admissionPolicy('no-pods', 'namespaces', [{ expression }]);
  await applyToHost(...items);
  await expectFailure('sharedPodSecurity', 'refuses a namespace');

  await hostKubectl(['delete', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
  await expectCheck('sharedPodSecurity', 'Pass', '');
});

it('warns without a default storage class', async () => {
  await applyToHost(storageClass(false));
  await expectCheck('sharedStorage', 'Warn', 'no default storage class');
  await applyToHost(storageClass(true));
});

describe('the gateway', () => {
  const OURS = { 'app.kubernetes.io/managed-by': 'edge-cluster' };

  it('is missing on a host without the Gateway API', async () => {
    await expectCheck('gateway', 'Warn', 'does not exist');
    await installGatewayApi(env.hosts.default);
  });

  it.each<[object, string]>([
    [{}, 'admits no routes'],
    [{ hostname: '*.other.example.com' }, 'no HTTP or HTTPS listener'],
    [selecting({ matchLabels: { team: 'ops' } }), 'admits no routes'],
    [{ protocol: 'TCP' }, 'no HTTP or HTTPS listener'],
    [{ allowedRoutes: { namespaces: { from: 'All' } } }, 'is not programmed'],
    [
      selecting({ matchExpressions: [{ key: 'team', operator: 'Exists' }] }),
      'admits no routes',
    ],
    [
      { hostname: '*.example.com', ...selecting({ matchLabels: OURS }) },
      'is not programmed',
    ],
  ])('with the listener %j says "%s"', async (listener, words) => {
    await putGateway(listener);
    await expectCheck('gateway', 'Warn', words);
  });

  it('passes once it is programmed', async () => {
    const status = { conditions: [{ type: 'Programmed', status: 'True' }] };
    await hostKubectl([
      ...['patch', 'gateway/apps', '--subresource=status', '--type=merge'],
      `--patch=${JSON.stringify({ status })}`,
    ]);
    await expectCheck('gateway', 'Pass', 'under apps.example.com');
  });
});

it("names a class that the host lacks, and an earlier release's CRD", async () => {
  const sharedNodes = {
    allowedOwners: ['*'],
    storageClasses: ['local', 'ssd'],
  };
  await startPlugin({ host: { ...HOST, sharedNodes, applyCrd: false } });
  const path =
    '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/workers/properties/shared';
  await hostKubectl([
    ...['patch', CRD, '--type=json'],
    `--patch=${JSON.stringify([{ op: 'remove', path }])}`,
  ]);

  await expectCheck('sharedStorage', 'Warn', 'get no volume: ssd.');
  await expectFailure('sharedRights', 'Apply deploy/crd.yaml');
});
