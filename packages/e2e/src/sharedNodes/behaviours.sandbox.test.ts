import {
  createReadyCluster,
  isFullRun,
  slowStoryOn,
  startDeleting,
} from '../harness';
import { behaviours, startCommonPods } from './behaviours';
import { Tenant } from './Tenant';

const SHARED_NODES = {
  nodes: 'shared nodes',
  workers: { shared: true },
  cases: behaviours.map(behaviour => ({
    ...behaviour,
    expected: behaviour.onSharedNodes ?? behaviour.expected,
  })),
};
const WORKER = {
  nodes: 'a worker',
  workers: { count: 1 },
  cases: behaviours.filter(behaviour => !behaviour.unseenOnWorker),
};

describe.each(slowStoryOn('kubernetes'))('a %s cluster', distribution => {
  describe.each(isFullRun ? [SHARED_NODES, WORKER] : [SHARED_NODES])(
    'with $nodes',
    ({ workers, cases }) => {
      let name: string;
      let tenant: Tenant;

      beforeAll(async () => {
        ({ name } = await createReadyCluster({ distribution, workers }));
        tenant = await Tenant.of(name, 'guest');
        await startCommonPods(tenant);
      });

      afterAll(() => startDeleting(name));

      it.concurrent.each(cases.map(each => [each.title, each] as const))(
        '%s',
        async (_, { given, observe, expected }) => {
          if (given) {
            await tenant.apply(...given);
          }

          expect(await observe(tenant)).toEqual(expected);
        },
      );
    },
  );
});
