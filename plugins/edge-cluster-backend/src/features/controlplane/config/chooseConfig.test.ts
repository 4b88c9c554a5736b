import {
  defaultHostOf,
  testSettings,
} from '../../../__testUtils__/testSettings';
import { testPlan } from '../../../distributions/__testUtils__/testPlan';
import type { EdgeCluster, StoredStatus } from '../../../model/EdgeCluster';
import {
  AppliedConfig,
  configFiles,
  currentConfig,
  readConfigFiles,
} from '../../../model/AppliedConfig';
import { chooseConfig, settled } from './chooseConfig';
import { ConfigRollouts } from './ConfigRollouts';

const SERVING = ['DatastoreReady', 'ServerReady'];
const WORKING = [...SERVING, 'ControllersReady'];

function configOf(profile: object, version = 'v1.34.10+k3s1'): AppliedConfig {
  const settings = testSettings({
    profiles: { default: { ...profile } },
    distributions: { k3s: { versions: [{ version }] } },
  });
  const { spec } = testPlan({}, settings);
  return currentConfig(spec, settings, defaultHostOf(settings));
}

const OLD = configOf({});
const NEW = configOf({ apiPort: 443 });

/** Clusters that all run the old config, and a stand-in for their reconciles. */
function fleetOf(size: number) {
  const woken: string[] = [];
  const applied = Array<AppliedConfig>(size).fill(OLD);
  const clusters = applied.map(
    (_, index) =>
      ({
        metadata: { name: `c${index}`, uid: `uid-${index}` },
        spec: { profile: 'default' },
        status: {
          apiFirstUpAt: 'once',
          conditions: WORKING.map(type => ({ type, status: 'True' })),
        },
      } as unknown as EdgeCluster),
  );
  const rollouts = new ConfigRollouts(
    () => clusters,
    2,
    name => woken.push(name),
  );
  const write = (index: number, fields: Partial<StoredStatus>) => {
    const before = clusters[index];
    const status = { ...before.status, ...fields } as StoredStatus;
    clusters[index] = { ...before, status };
    rollouts.onClusterChange(before, clusters[index]);
  };
  const show = (index: number, holding: string[], ...others: object[]) => {
    const conditions = [
      ...holding.map(type => ({ type, status: 'True' })),
      ...others,
    ];
    const status = { ...clusters[index].status, conditions } as StoredStatus;
    const record = status.config ?? { revision: '' };
    write(index, { ...status, config: settled(record, status) });
  };
  const ask = async (index: number, current = NEW) => {
    const { config, record, refusal } = await chooseConfig({
      cluster: clusters[index],
      current,
      applied: applied[index],
      rollouts,
      checkpoint: async admitted => write(index, { config: admitted }),
    });
    applied[index] = config;
    write(index, { config: record });
    return refusal?.reason ?? 'Taken';
  };
  const askAll = (current = NEW) =>
    Promise.all(clusters.map((_, index) => ask(index, current)));
  return { clusters, applied, woken, show, ask, askAll };
}

describe('changed config', () => {
  const [T, W, H] = ['Taken', 'RolloutWaiting', 'RolloutHalted'];

  it('reaches one cluster, then a batch, and wakes only those whose turn it is', async () => {
    const { askAll, show, woken } = fleetOf(5);
    expect(await askAll()).toEqual([T, W, W, W, W]);

    show(0, WORKING);

    expect(woken).toEqual(['c1', 'c2']);
    expect(await askAll()).toEqual([T, T, T, W, W]);
  });

  it("waits for the first cluster's controllers, and halts if they do not start", async () => {
    const { askAll, show } = fleetOf(3);
    await askAll();

    show(0, SERVING);
    expect(await askAll()).toEqual([T, W, W]);
    show(0, [...SERVING, 'Stalled']);
    expect(await askAll()).toEqual([T, H, H]);
  });

  it('is neither halted nor proven by a cluster whose own rule stops its controllers', async () => {
    const { askAll, show } = fleetOf(3);
    await askAll();

    show(0, [...SERVING, 'Stalled'], {
      type: 'ControllersReady',
      status: 'False',
      reason: 'LeaseRefused',
    });

    expect(await askAll()).toEqual([T, T, W]);
  });

  it('halts on a failure, outlasts the failed cluster, and goes on once it is mended', async () => {
    const { askAll, ask, show, clusters } = fleetOf(3);
    await askAll();

    show(0, ['Stalled']);
    expect(await askAll()).toEqual([T, H, H]);
    clusters[0].spec.sleeping = true;
    expect(await ask(1)).toBe(H);

    expect(await askAll(configOf({ apiPort: 8443 }))).toEqual([T, T, W]);
  });

  it('goes on to other versions once the cluster that halted it has recovered', async () => {
    const { ask, show, applied } = fleetOf(2);
    const other = configOf({ apiPort: 443 }, 'v1.35.0+k3s1');
    applied[1] = configOf({}, 'v1.35.0+k3s1');
    await ask(0);
    show(0, ['Stalled']);
    expect(await ask(1, other)).toBe(H);

    show(0, WORKING);

    expect(await ask(1, other)).toBe(T);
  });

  it('is tried alone on a cluster with workers, whatever those without have shown', async () => {
    const { askAll, show, clusters } = fleetOf(3);
    for (const { status } of clusters.slice(1)) {
      Object.assign(status ?? {}, { workers: { desired: 1 } });
    }
    await askAll();

    show(0, WORKING);

    expect(await askAll()).toEqual([T, T, W]);
  });

  it('is tried again on the cluster that it failed on, and on no other', async () => {
    const { askAll, show } = fleetOf(2);
    await askAll();
    show(0, ['Stalled']);

    expect(await askAll(configOf({ apiPort: 8443 }))).toEqual([T, H]);
  });

  it('reaches a broken cluster at once, which then holds up nobody', async () => {
    const { askAll, show } = fleetOf(3);
    show(0, ['Stalled']);

    expect(await askAll()).toEqual([T, T, W]);
  });

  it("does not come with an owner's upgrade", async () => {
    const { ask, applied } = fleetOf(2);
    await ask(0);

    await ask(1, configOf({ apiPort: 443 }, 'v1.35.0+k3s1'));

    expect(applied[1]).toEqual(configOf({}, 'v1.35.0+k3s1'));
  });

  it('includes a new release, and not a description', async () => {
    expect(await fleetOf(2).askAll({ ...OLD, release: '9.0.0' })).toEqual([
      T,
      W,
    ]);
    expect(await fleetOf(2).askAll(configOf({ description: 'a' }))).toEqual([
      T,
      T,
    ]);
  });
});

describe("a cluster's copy of the config", () => {
  it('reads back as it was written', () => {
    const config = configOf({
      quota: { pods: 5 },
      serverEnv: { A: true },
      oidc: {
        issuerUrl: 'https://issuer.test',
        clientId: 'a',
        claimValues: [{ ref: 'retail', value: 'b' }],
      },
    });
    expect(readConfigFiles(configFiles(config, OLD))).toEqual({
      applied: config,
      previous: OLD,
    });
  });

  it.each([{}, { 'config.json': '{' }, { 'config.json': '{}' }])(
    'is missing if it is %j',
    files => {
      expect(
        readConfigFiles(files as Record<string, string>).applied,
      ).toBeUndefined();
    },
  );
});
