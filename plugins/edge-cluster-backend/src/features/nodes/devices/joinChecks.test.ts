import { ConflictError } from '@backstage/errors';
import type {
  Cluster,
  ClusterSpecInput,
  JoinTokenRequest,
  NodeRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testPlan } from '../../../distributions/__testUtils__/testPlan';
import { revocationsAnnotation } from '../../../model/revocations';
import type { FoundCluster } from '../../../api/ClusterDirectory';
import { assertCarriesDevices, joinWarnings } from './joinChecks';

const clusterOf = (input: Partial<ClusterSpecInput> = {}) =>
  ({ name: 'store', ...testPlan(input).spec } as Cluster);
const node = (name: string, internalIp?: string) =>
  ({ name, internalIp } as NodeRow);

describe('assertCarriesDevices', () => {
  const check =
    (type: Cluster['exposure']['type'], host: string, deviceAddress?: string) =>
    () =>
      assertCarriesDevices({
        cluster: clusterOf({ exposure: { type } }),
        object: { status: { address: { host, port: 6443 }, deviceAddress } },
      } as FoundCluster);

  it('passes a cluster that has an address for devices', () => {
    expect(check('NodePort', '192.0.2.1', '192.0.2.1')).not.toThrow();
    expect(check('LoadBalancer', 'lb.test', '192.0.2.1')).not.toThrow();
  });

  it.each([
    ['ClusterIP', 'api.ec-a.svc', 'its exposure is ClusterIP'],
    ['LoadBalancer', '2001:db8::1', 'its address, 2001:db8::1, is not'],
    ['LoadBalancer', 'lb.test', 'its address, lb.test, is not'],
  ] as const)('says why %s at %s has none', (type, host, cause) => {
    expect(check(type, host)).toThrow(ConflictError);
    expect(check(type, host)).toThrow(
      `Devices cannot join the cluster "store": ${cause}`,
    );
  });
});

describe('joinWarnings', () => {
  const found = (
    input: Partial<ClusterSpecInput> = {},
    retired: string[] = [],
  ) => {
    const nodes = retired.map(name => ({ name, id: name, retiredAt: '' }));
    const annotations = revocationsAnnotation({ nodes, credentials: [] });
    return {
      cluster: clusterOf(input),
      object: { metadata: { annotations } },
    } as FoundCluster;
  };
  const TILL = node('till', '10.0.0.1');

  it.each<[NodeRow[], JoinTokenRequest, string[]]>([
    [[TILL], { nodeName: 'other', nodeIp: '10.0.0.2' }, []],
    [[node('a'), node('b')], {}, []],
    [
      [TILL],
      { nodeName: 'till', nodeIp: '10.0.0.1' },
      ['already has a node named till'],
    ],
    [
      [TILL, node('b', '10.0.0.1')],
      {},
      ['10.0.0.1 is shared by till and b, so their pods cannot'],
    ],
    [[TILL], { nodeIp: '10.0.0.1' }, ['shared by this device and till']],
  ])('among %j, for %j, gives %j', (nodes, request, warnings) => {
    expect(joinWarnings(found(), nodes, request)).toEqual(
      warnings.map(text => expect.stringContaining(text)),
    );
  });

  it.each([
    ['k3s', 'till', 1],
    ['k3s', undefined, 1],
    ['k3s', 'other', 0],
    ['kubernetes', 'till', 0],
  ] as const)(
    'on %s, for the name %s beside a retired till, gives %d',
    (distribution, nodeName, count) => {
      expect(
        joinWarnings(found({ distribution }, ['till']), [], { nodeName }),
      ).toEqual(
        Array(count).fill(
          expect.stringContaining('the retired key works again'),
        ),
      );
    },
  );

  it('stays short in a fleet', () => {
    const nodes = Array.from({ length: 1000 }, (_, index) =>
      node(`till-${index}`, `10.0.0.${index % 20}`),
    );
    const warnings = joinWarnings(found(), nodes, {});
    expect(warnings).toHaveLength(5);
    expect(warnings.join('').length).toBeLessThan(1000);
  });
});
