import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../hosts/Host';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { EdgeCluster, FINALIZER, StoredStatus } from '../model/EdgeCluster';
import { sameJson } from '../util/json';
import { waiting } from './results';
import { statusWithoutSteps } from './status';
import type { StatusPatch } from './Step';

/** Fails the write of a leader that has been replaced, or whose watch is behind. A change of the spec is no conflict. */
function statusPrecondition({ metadata, status }: EdgeCluster): object {
  return status?.writeCount === undefined
    ? {
        op: 'test',
        path: '/metadata/resourceVersion',
        value: metadata.resourceVersion,
      }
    : { op: 'test', path: '/status/writeCount', value: status.writeCount };
}

/** One reconcile's writes to the cluster's own object. Nothing else writes a status. */
export class ClusterWriter {
  constructor(
    private readonly host: Host,
    private readonly client: KubeClient,
    /** The object, with every write of this reconcile so far. */
    public cluster: EdgeCluster,
  ) {}

  /** Writes these fields now, for a decision that must survive a crash before it is acted on. */
  async checkpoint(fields: StatusPatch): Promise<void> {
    const accepted = waiting('Accepted', 'The cluster has been accepted.');
    const status =
      this.cluster.status ??
      statusWithoutSteps(this.cluster, accepted, new Date());
    await this.writeStatus({ ...status, ...fields });
  }

  /** The write that ends a reconcile. It writes nothing if the status has not changed. */
  async writeStatus(status: StoredStatus): Promise<void> {
    const { cluster } = this;
    if (sameJson(cluster.status, status)) {
      return;
    }
    const writeCount = (cluster.status?.writeCount ?? 0) + 1;
    const written = await this.patch('/status', [
      statusPrecondition(cluster),
      { op: 'add', path: '/status', value: { ...status, writeCount } },
    ]);
    // A spec that has changed meanwhile is for the next reconcile to validate.
    this.cluster =
      written.metadata.generation === cluster.metadata.generation
        ? written
        : { ...cluster, status: written.status };
  }

  /** Stores the spec with its defaults, so that they cannot drift, and adds the finalizer. */
  async adoptSpec(spec: ClusterSpec): Promise<void> {
    const { finalizers = [], resourceVersion } = this.cluster.metadata;
    if (!finalizers.includes(FINALIZER) || !sameJson(this.cluster.spec, spec)) {
      this.cluster = await this.patch('', [
        {
          op: 'test',
          path: '/metadata/resourceVersion',
          value: resourceVersion,
        },
        {
          op: 'add',
          path: '/metadata/finalizers',
          value: [...new Set([...finalizers, FINALIZER])],
        },
        { op: 'add', path: '/spec', value: spec },
      ]);
    }
  }

  /** Returns false, and changes nothing, if the object has changed meanwhile. */
  async annotate(annotations: Record<string, string | null>): Promise<boolean> {
    const annotated = await this.host.annotate(this.cluster, annotations);
    this.cluster = annotated ?? this.cluster;
    return Boolean(annotated);
  }

  /** If the object has changed meanwhile, the next reconcile removes the annotation. */
  async removeAnnotation(name: string): Promise<void> {
    if (this.cluster.metadata.annotations?.[name] !== undefined) {
      await this.annotate({ [name]: null });
    }
  }

  async removeFinalizer(): Promise<void> {
    const path = `/metadata/finalizers/${this.cluster.metadata.finalizers?.indexOf(
      FINALIZER,
    )}`;
    await ignoreStatus(
      404,
      this.patch('', [
        { op: 'test', path, value: FINALIZER },
        { op: 'remove', path },
      ]),
    );
  }

  /** Tests the UID, so that a patch cannot land on a new cluster of the same name. */
  private async patch(
    subresource: string,
    operations: object[],
  ): Promise<EdgeCluster> {
    const { name, uid } = this.cluster.metadata;
    const patched = await this.client.patch<EdgeCluster>(
      this.host.clusterPath(name) + subresource,
      [{ op: 'test', path: '/metadata/uid', value: uid }, ...operations],
    );
    this.host.clusters.observe(patched);
    return patched;
  }
}
