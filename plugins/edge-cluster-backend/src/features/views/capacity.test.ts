import { loopbackTenants } from '../../__testUtils__/LoopbackTenant';
import { tableOf } from '../../__testUtils__/tables';
import { readCapacity } from './capacity';
import { readTable } from '../../tenant/readTable';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();

const NODES = ['a', 'b'].map(name => ({
  metadata: { name },
  status: { allocatable: { cpu: '1900m', memory: '1Gi', pods: '110' } },
}));
const asks = (cpu: unknown, memory?: string) => ({
  resources: { requests: { cpu, memory } },
});
const sidecar = (cpu: string) => ({ ...asks(cpu), restartPolicy: 'Always' });

async function capacityWith(...specs: object[]) {
  const pods = specs.map(spec => ({
    metadata: { name: 'web', namespace: 'shop' },
    spec: { nodeName: 'a', ...spec },
  }));
  const { client } = await tenantThat(({ pathname }) =>
    tableOf({ Name: '' }, ...(pathname.endsWith('/nodes') ? NODES : pods)),
  );
  return readCapacity(client, readTable);
}

it('adds up nodes and pods, without those of a node that is gone', async () => {
  expect(
    await capacityWith(
      { containers: [asks('100m', '1Mi')] },
      { containers: [asks('200m', '1M')], nodeName: 'b' },
      { containers: [asks('9', '9Gi')], nodeName: 'gone' },
    ),
  ).toEqual({
    cpu: { allocatable: 3.8, requested: 0.3 },
    memory: { allocatable: 2 ** 31, requested: 2 ** 20 + 1e6 },
    pods: { allocatable: 220, requested: 2 },
  });
});

it.each<[string, object, number]>([
  ['no request', { containers: [{ resources: {} }] }, 0],
  [
    'a request that is no quantity',
    { containers: [asks('lots'), asks({}), asks('1')] },
    1,
  ],
  [
    'a small init container',
    { initContainers: [asks('2')], containers: [asks('1'), asks('2')] },
    3,
  ],
  [
    'large init containers',
    { initContainers: [asks('5'), asks('4')], containers: [asks('1')] },
    5,
  ],
  ['a sidecar', { initContainers: [sidecar('2')], containers: [asks('1')] }, 3],
  [
    'an init container after a sidecar',
    { initContainers: [sidecar('2'), asks('5')], containers: [asks('1')] },
    7,
  ],
  [
    'an init container before a sidecar',
    { initContainers: [asks('5'), sidecar('2')], containers: [asks('1')] },
    5,
  ],
  [
    'a request of its own, and overhead',
    { ...asks('4'), overhead: { cpu: '250m' }, containers: [asks('1')] },
    4.25,
  ],
  [
    'a request of its own for memory alone',
    { ...asks(undefined, '1Gi'), containers: [asks('1')] },
    1,
  ],
])('counts a pod with %s as the scheduler does', async (_what, spec, cores) => {
  expect((await capacityWith(spec)).cpu.requested).toBe(cores);
});

it('refuses a malformed pod', async () => {
  await expect(capacityWith({ containers: [7] })).rejects.toThrow(
    'its list of pods is malformed',
  );
});
