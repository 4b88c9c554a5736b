import {
  LoopbackTenant,
  loopbackTenants,
} from '../__testUtils__/LoopbackTenant';
import type { KubeClient } from '../kube/KubeClient';
import type { FoundCluster } from './ClusterDirectory';
import { TenantAccess } from './TenantAccess';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();

function visit(client: KubeClient, phase: string) {
  const connections = { get: async () => ({ client }) };
  const access = new TenantAccess(
    {} as never,
    connections as never,
    {} as never,
    {} as never,
  );
  const found = {
    object: { metadata: { uid: 'u' }, spec: {}, status: { address: {} } },
    cluster: {
      name: 'store',
      status: { phase, message: 'Its status.', apiFirstUpAt: 'then' },
    },
  } as unknown as FoundCluster;
  return access
    .connect(found, tenant => tenant.client.text({ path: '/' }))
    .catch(error => error);
}

it('calls a refused connection a start during a wake or upgrade, and a fault otherwise', async () => {
  const stopped = await LoopbackTenant.start(() => ({}));
  stopped.close();
  const [updating, degraded] = await Promise.all(
    ['Updating', 'Degraded'].map(phase => visit(stopped.client, phase)),
  );
  expect(updating).toMatchObject({
    name: 'ServiceUnavailableError',
    message:
      'The API of the cluster "store" is starting. Try again in a moment. Its status.',
  });
  expect(updating.cause.message).toContain('ECONNREFUSED');
  expect(degraded.message).toMatch(/cannot be reached.*ECONNREFUSED/);
});

it('names any other fault during an upgrade', async () => {
  const { client } = await tenantThat(
    (_url, response) => void response.writeHead(500).end(),
  );
  expect((await visit(client, 'Updating')).message).toMatch(
    /cannot be reached.*HTTP 500/,
  );
});
