import type {
  MetricAttributes,
  MetricsService,
  MetricsServiceCounter,
  MetricsServiceHistogram,
} from '@backstage/backend-plugin-api/alpha';
import { phaseSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { EdgeCluster } from '../model/EdgeCluster';
import { isArriving } from '../model/operations';

const RUN_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];
const STAGE_SECONDS = [1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 900];

/** What only the leader of a host can measure. */
export interface Leadership {
  clusters(): EdgeCluster[];
  queueDepth(): number;
}

/** A gauge's values, each with the attributes that it has besides the host. */
type Series = Array<[number, MetricAttributes?]>;

function countDevices(
  { clusters }: Leadership,
  count: 'total' | 'offline',
): Series {
  return clusters().flatMap(
    ({ metadata, status }): Series =>
      status?.devices
        ? [[status.devices[count], { cluster: metadata.name }]]
        : [],
  );
}

function countPhases({ clusters }: Leadership): Series {
  const phases = clusters()
    .filter(cluster => !isArriving(cluster))
    .map(({ status }) => status?.phase ?? 'Provisioning');
  return phaseSchema.options.map(phase => [
    phases.filter(each => each === phase).length,
    { phase },
  ]);
}

/** One host's metrics. Only the gauges of devices name a cluster, so the other series do not grow with the fleet. */
export class ControllerMetrics {
  private readonly runs: MetricsServiceHistogram;
  private readonly stages: MetricsServiceHistogram;
  private readonly errors: MetricsServiceCounter;
  private readonly where: MetricAttributes;
  private leadership?: Leadership;
  private hasGauges = false;

  constructor(private readonly metrics: MetricsService, host: string) {
    this.where = { host };
    this.runs = metrics.createHistogram('edge_cluster.step.duration', {
      description: 'One run of one step of a reconcile',
      unit: 's',
      advice: { explicitBucketBoundaries: RUN_SECONDS },
    });
    this.stages = metrics.createHistogram('edge_cluster.create.duration', {
      description: "From a cluster's creation until a part of it is ready",
      unit: 's',
      advice: { explicitBucketBoundaries: STAGE_SECONDS },
    });
    this.errors = metrics.createCounter('edge_cluster.errors', {
      description: 'Steps and reconciles that have thrown',
    });
  }

  stepRan(step: string, ms: number): void {
    this.runs.record(ms / 1000, { ...this.where, step });
  }

  failed(step: string): void {
    this.errors.add(1, { ...this.where, step });
  }

  /** Records how long each part took, for a cluster that has just turned Ready for the first time. */
  created({ metadata, status }: EdgeCluster): void {
    const createdAt = Date.parse(metadata.creationTimestamp);
    for (const each of status?.conditions ?? []) {
      if (each.status === 'True') {
        const ms = Date.parse(each.lastTransitionTime) - createdAt;
        this.stages.record(Math.max(0, ms) / 1000, {
          ...this.where,
          step: each.type,
        });
      }
    }
  }

  /** Starts the gauges, and gives a function that stops them. Only the leader reports them, so that a sum over replicas is right. */
  report(leadership: Leadership): () => void {
    this.leadership = leadership;
    if (!this.hasGauges) {
      this.hasGauges = true;
      this.createGauges();
    }
    return () => {
      this.leadership = undefined;
    };
  }

  private createGauges(): void {
    this.gauge(
      'edge_cluster.leader',
      '1 on the replica that leads the host',
      () => [[1]],
    );
    this.gauge('edge_cluster.devices', "A cluster's devices", leadership =>
      countDevices(leadership, 'total'),
    );
    this.gauge(
      'edge_cluster.devices.offline',
      "A cluster's devices that are offline",
      leadership => countDevices(leadership, 'offline'),
    );
    this.gauge('edge_cluster.clusters', 'Clusters by phase', countPhases);
    this.gauge(
      'edge_cluster.queue.depth',
      'Clusters that wait for a reconcile',
      ({ queueDepth }) => [[queueDepth()]],
    );
  }

  /** A cumulative exporter repeats the last value of a series for ever, so a series that ends gets a last value of 0. */
  private gauge(
    name: string,
    description: string,
    read: (leadership: Leadership) => Series,
  ): void {
    const keyOf = ([, attributes = {}]: Series[number]): string =>
      JSON.stringify(attributes);
    let last: Series = [];
    const gauge = this.metrics.createObservableGauge(name, { description });
    gauge.addCallback(result => {
      const series = this.leadership ? read(this.leadership) : [];
      const present = new Set(series.map(keyOf));
      for (const [value, attributes] of series) {
        result.observe(value, { ...this.where, ...attributes });
      }
      for (const [, attributes] of last.filter(
        each => !present.has(keyOf(each)),
      )) {
        result.observe(0, { ...this.where, ...attributes });
      }
      last = series;
    });
  }
}
