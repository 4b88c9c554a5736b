import { installGatewayApi } from '@edge-cluster/sandbox';
import { env, hostKubectl } from '../harness';

function tryRoute(spec: object): Promise<{ spec: object; status?: object }> {
  return hostKubectl.json(['create', '--dry-run=server', '--filename=-'], {
    input: {
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'HTTPRoute',
      metadata: { name: 'web' },
      spec,
      status: { parents: [] },
    },
  });
}

function withPath(value: string): object {
  return { rules: [{ matches: [{ path: { value } }] }] };
}

describe("the sandbox's HTTPRoute", () => {
  beforeAll(() => installGatewayApi(env.hosts.default));

  it('gets the published defaults, and no status from its author', async () => {
    const { spec, status } = await tryRoute({
      parentRefs: [{ name: 'apps' }],
      rules: [{ backendRefs: [{ name: 'web', port: 80 }] }],
    });

    expect(status).toBeUndefined();
    expect(spec).toEqual({
      parentRefs: [
        { group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'apps' },
      ],
      rules: [
        {
          matches: [{ path: { type: 'PathPrefix', value: '/' } }],
          backendRefs: [
            { group: '', kind: 'Service', name: 'web', port: 80, weight: 1 },
          ],
        },
      ],
    });
  });

  it('takes 16 rules with 128 matches', async () => {
    const matches = Array(8).fill({ path: { value: "/a%20b/it's" } });

    const { spec } = await tryRoute({ rules: Array(16).fill({ matches }) });

    expect(spec).toHaveProperty('rules.length', 16);
  });

  it.each([
    ['at most 16 items', { rules: Array(17).fill({}) }],
    ['128 matches', { rules: Array(3).fill({ matches: Array(43).fill({}) }) }],
    ['hostnames[0]', { hostnames: ['Web_1.apps.localhost'] }],
    ['needs a port', { rules: [{ backendRefs: [{ name: 'web' }] }] }],
    ["must start with '/'", withPath('api')],
    ["must not contain '//'", withPath('/a//b')],
    ['characters of a URL path', withPath('/a b')],
  ])('is refused with "%s"', async (reason, spec) => {
    await expect(tryRoute(spec)).rejects.toThrow(reason);
  });
});
