import type { MetricsService } from '@backstage/backend-plugin-api/alpha';
import { testCluster } from '../__testUtils__/testCluster';
import { ARRIVING_ANNOTATION } from '../model/operations';
import { ControllerMetrics } from './ControllerMetrics';

/** Keeps what is recorded, and reads the gauges as an exporter would. */
function exporter() {
  const recorded: unknown[][] = [];
  const gauges = new Map<Function, string>();
  const instrument = (name: string) => {
    const record = (value: number, attributes: object) =>
      recorded.push([name, value, attributes]);
    return {
      record,
      add: record,
      addCallback: (callback: Function) => gauges.set(callback, name),
    };
  };
  const metrics = {
    createCounter: instrument,
    createHistogram: instrument,
    createObservableGauge: instrument,
  } as unknown as MetricsService;
  const collect = () => {
    gauges.forEach((name, read) => read({ observe: instrument(name).record }));
    return recorded.splice(0);
  };
  return { meters: new ControllerMetrics(metrics, 'north'), collect };
}

describe('Meters', () => {
  it('counts clusters by phase and the queue, while it leads', () => {
    const { meters, collect } = exporter();
    const ready = { status: { phase: 'Ready' } } as const;
    const stop = meters.report({
      queueDepth: () => 3,
      clusters: () => [
        testCluster(),
        testCluster(ready),
        testCluster(ready),
        testCluster({ annotations: { [ARRIVING_ANNOTATION]: 'true' } }),
      ],
    });

    const leading = collect();
    expect(leading.filter(([, value]) => value !== 0)).toEqual([
      ['edge_cluster.leader', 1, { host: 'north' }],
      ['edge_cluster.clusters', 1, { host: 'north', phase: 'Provisioning' }],
      ['edge_cluster.clusters', 2, { host: 'north', phase: 'Ready' }],
      ['edge_cluster.queue.depth', 3, { host: 'north' }],
    ]);
    stop();
    expect(collect()).toEqual(
      leading.map(([name, , where]) => [name, 0, where]),
    );
    expect(collect()).toEqual([]);

    meters.report({ queueDepth: () => 0, clusters: () => [] });
    expect(collect().filter(([, value]) => value !== 0)).toEqual([
      ['edge_cluster.leader', 1, { host: 'north' }],
    ]);
  });

  it('ends the series of a cluster that is gone with a 0, and then forgets it', () => {
    const { meters, collect } = exporter();
    const devices = { total: 1, ready: 0, offline: 1 };
    const clusters = [testCluster({ status: { devices } })];
    meters.report({ queueDepth: () => 0, clusters: () => clusters });
    const offline = () =>
      collect().filter(([name]) => name === 'edge_cluster.devices.offline');
    const where = { host: 'north', cluster: 'store-042' };

    expect(offline()).toEqual([['edge_cluster.devices.offline', 1, where]]);
    clusters.pop();
    expect(offline()).toEqual([['edge_cluster.devices.offline', 0, where]]);
    expect(offline()).toEqual([]);
  });

  it('names each cluster that has had devices, also once none is offline', () => {
    const { meters, collect } = exporter();
    const devices = { total: 3, ready: 1, offline: 2 };
    meters.report({
      queueDepth: () => 0,
      clusters: () => [testCluster(), testCluster({ status: { devices } })],
    });
    const ofDevices = () =>
      collect().filter(([name]) => String(name).includes('devices'));
    const where = { host: 'north', cluster: 'store-042' };

    expect(ofDevices()).toEqual([
      ['edge_cluster.devices', 3, where],
      ['edge_cluster.devices.offline', 2, where],
    ]);
    devices.offline = 0;
    expect(ofDevices()[1]).toEqual(['edge_cluster.devices.offline', 0, where]);
  });

  it('gives durations in seconds', () => {
    const { meters, collect } = exporter();
    const part = {
      ...{ reason: '', message: '', observedGeneration: 1 },
      lastTransitionTime: '2027-01-01T00:00:12Z',
    };

    meters.stepRan('ServerReady', 250);
    meters.created(
      testCluster({
        status: {
          conditions: [
            { ...part, type: 'Ready', status: 'True' },
            { ...part, type: 'Stalled', status: 'False' },
          ],
        },
      }),
    );

    expect(collect()).toEqual([
      [
        'edge_cluster.step.duration',
        0.25,
        { host: 'north', step: 'ServerReady' },
      ],
      ['edge_cluster.create.duration', 12, { host: 'north', step: 'Ready' }],
    ]);
  });
});
