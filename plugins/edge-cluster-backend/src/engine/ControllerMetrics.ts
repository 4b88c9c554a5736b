import type {
  MetricAttributes,
  MetricsService,
  MetricsServiceCounter,
  MetricsServiceHistogram,
  MetricsServiceObservableCallback,
  MetricsServiceObservableGauge,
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

function watch(
  gauge: MetricsServiceObservableGauge,
  callback: MetricsServiceObservableCallback,
): () => void {
  gauge.addCallback(callback);
  return () => gauge.removeCallback(callback);
}

/** One host's metrics. Only the gauges of devices name a cluster, so the other series do not grow with the fleet. */
export class ControllerMetrics {
  private readonly runs: MetricsServiceHistogram;
  private readonly stages: MetricsServiceHistogram;
  private readonly errors: MetricsServiceCounter;
  private readonly where: MetricAttributes;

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
  report({ clusters, queueDepth }: Leadership): () => void {
    const { metrics, where } = this;
    const countDevices = (
      name: string,
      description: string,
      count: 'total' | 'offline',
    ): (() => void) =>
      watch(metrics.createObservableGauge(name, { description }), result => {
        for (const { metadata, status } of clusters()) {
          if (status?.devices) {
            const cluster = metadata.name;
            result.observe(status.devices[count], { ...where, cluster });
          }
        }
      });
    const stops = [
      countDevices('edge_cluster.devices', "A cluster's devices", 'total'),
      countDevices(
        'edge_cluster.devices.offline',
        "A cluster's devices that are offline",
        'offline',
      ),
      watch(
        metrics.createObservableGauge('edge_cluster.clusters', {
          description: 'Clusters by phase',
        }),
        result => {
          const phases = clusters()
            .filter(cluster => !isArriving(cluster))
            .map(({ status }) => status?.phase ?? 'Provisioning');
          for (const phase of phaseSchema.options) {
            const { length } = phases.filter(each => each === phase);
            result.observe(length, { ...where, phase });
          }
        },
      ),
      watch(
        metrics.createObservableGauge('edge_cluster.queue.depth', {
          description: 'Clusters that wait for a reconcile',
        }),
        result => result.observe(queueDepth(), where),
      ),
    ];
    return () => stops.forEach(stop => stop());
  }
}
