import { accessTo, CALLER } from '../../__testUtils__/fakeAccess';
import { loopbackTenants } from '../../__testUtils__/LoopbackTenant';
import { CREATED, tableOf } from '../../__testUtils__/tables';
import { TenantWatches, WATCH_LIMITS } from './TenantWatches';
import { workloadViews } from './workloadViews';

const tenantThat = loopbackTenants();
const metadata = (name: string) => ({
  name,
  namespace: 'shop',
  creationTimestamp: CREATED,
});
const search = (q: string) =>
  ({ caller: CALLER, name: 'store', query: { q } } as never);
const names = ({ items }: { items: Array<{ name: string }> }) =>
  items.map(({ name }) => name);

/** Answers each path that ends in a key with its table, and all others with an empty one. */
async function viewsOf(tables: Record<string, object>) {
  const { client } = await tenantThat(
    ({ pathname }) =>
      tables[pathname.split('/').pop()!] ?? tableOf({ Name: '' }),
  );
  const access = accessTo(client);
  const limits = { ...WATCH_LIMITS, tables: 0, metadataWatches: 0 };
  const never = new AbortController().signal;
  return workloadViews(
    access,
    new TenantWatches(access, { tell() {} }, never, limits),
  );
}

const columns = (...all: string[]) => all.map(name => ({ name }));

it('finds a crash loop in each of its stages, and no pod that has recovered or finished', async () => {
  const pod = (name: string, cells: string[], conditions?: object[]) => ({
    cells,
    conditions,
    object: { metadata: metadata(name) },
  });
  const views = await viewsOf({
    pods: {
      columnDefinitions: columns('Ready', 'Status', 'Restarts'),
      rows: [
        pod('a', ['0/1', 'CrashLoopBackOff', '3 (9s ago)']),
        pod('b', ['0/1', 'Error', '3 (9s ago)']),
        pod('c', ['0/1', 'Completed', '3 (9s ago)']),
        pod('d', ['1/2', 'Running', '3 (9s ago)']),
        pod('recovered', ['1/1', 'Running', '3 (9h ago)']),
        pod('new', ['0/1', 'Running', '0']),
        pod('leaving', ['0/1', 'Terminating', '3 (9h ago)']),
        pod('job', ['0/1', 'Completed', '1 (9s ago)'], [{ type: 'Completed' }]),
      ],
    },
  });
  expect(names(await views.listPods(search('crash')))).toEqual([...'abcd']);
});

it.each([
  ['30080', ['node-port']],
  ['80:30080/tcp', ['node-port']],
  ['pending', ['waiting']],
  ['192.0.2.1', ['balanced']],
])('finds a Service by %j', async (q, found) => {
  const service = (name: string, cells: string[], nodePort?: number) => ({
    cells,
    object: {
      metadata: metadata(name),
      spec: { ports: [{ protocol: 'TCP', port: 80, nodePort }] },
    },
  });
  const views = await viewsOf({
    services: {
      columnDefinitions: columns('Type', 'External-IP'),
      rows: [
        service('node-port', ['NodePort', '<none>'], 30080),
        service('waiting', ['LoadBalancer', '<pending>']),
        service('balanced', ['LoadBalancer', '192.0.2.1']),
      ],
    },
  });
  expect(names(await views.listServices(search(q)))).toEqual(found);
});

it("gives a pod's default container, and an exit code of 0", async () => {
  const views = await viewsOf({
    web: tableOf(
      { Status: 'Running' },
      {
        metadata: {
          ...metadata('web'),
          uid: 'u',
          annotations: { 'kubectl.kubernetes.io/default-container': 'app' },
        },
        spec: { containers: [{ name: 'proxy' }, { name: 'app' }] },
        status: {
          containerStatuses: [
            { name: 'app', lastState: { terminated: { exitCode: 0 } } },
          ],
        },
      },
    ),
  });
  const request = {
    caller: CALLER,
    name: 'store',
    namespace: 'shop',
    pod: 'web',
  };
  expect(await views.getPod(request as never)).toMatchObject({
    defaultContainer: 'app',
    containers: [{ name: 'proxy' }, { previous: { exitCode: 0 } }],
  });
});
