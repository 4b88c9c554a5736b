import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Profile } from '../config/profileSchema';
import type { Host } from '../hosts/Host';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import {
  EdgeCluster,
  FINALIZER,
  originOf,
  StoredStatus,
} from '../model/EdgeCluster';
import { DEFAULT_API_PORT } from '../model/names';
import { acceptedPart } from '../model/specChanges';
import { sameJson } from '../util/json';
import { statusWithoutSteps } from './status';
import { NotReady, waiting } from './Step';

/** A leader that has been replaced, or whose watch is behind, must not undo a later write. A change of the spec is no conflict. */
function sameStatus({ metadata, status }: EdgeCluster): object {
  return status?.writeCount === undefined
    ? {
        op: 'test',
        path: '/metadata/resourceVersion',
        value: metadata.resourceVersion,
      }
    : { op: 'test', path: '/status/writeCount', value: status.writeCount };
}

/** The controller's writes to clusters' own objects. */
export class ClusterWriter {
  constructor(
    private readonly host: Host,
    private readonly client: KubeClient,
  ) {}

  /** Before a spec is acted on, stores its defaults, the finalizer, the id and the parts that cannot be taken back. */
  async adopt(
    cluster: EdgeCluster,
    spec: ClusterSpec,
    profile: Profile | undefined,
  ): Promise<EdgeCluster> {
    const { finalizers = [], resourceVersion } = cluster.metadata;
    let adopted = cluster;
    if (!finalizers.includes(FINALIZER) || !sameJson(cluster.spec, spec)) {
      adopted = await this.patch(cluster, [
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
    return this.remember(adopted, {
      acceptedSpec: acceptedPart(spec),
      ...(!adopted.status?.acceptedSpec && {
        startedVersion: spec.version,
        defaultApiPort: (
          originOf(adopted) ?? { defaultApiPort: DEFAULT_API_PORT }
        ).defaultApiPort,
      }),
      podNetwork: adopted.status?.podNetwork ?? profile?.podNetwork,
    });
  }

  /** Stores these fields of the status ahead of the rest. */
  remember(
    cluster: EdgeCluster,
    fields: Partial<StoredStatus>,
  ): Promise<EdgeCluster> {
    const status =
      cluster.status ??
      statusWithoutSteps(
        cluster,
        waiting('Accepted', 'The cluster has been accepted.'),
        new Date(),
      );
    return this.writeStatus(cluster, { ...status, ...fields });
  }

  async report(cluster: EdgeCluster, cause: NotReady): Promise<void> {
    await this.writeStatus(
      cluster,
      statusWithoutSteps(cluster, cause, new Date()),
    );
  }

  async writeStatus(
    cluster: EdgeCluster,
    status: StoredStatus,
  ): Promise<EdgeCluster> {
    if (sameJson(cluster.status, status)) {
      return cluster;
    }
    const written = await this.patch(
      cluster,
      [
        sameStatus(cluster),
        {
          op: 'add',
          path: '/status',
          value: {
            ...status,
            writeCount: (cluster.status?.writeCount ?? 0) + 1,
          },
        },
      ],
      '/status',
    );
    // The answer may show a spec that has changed meanwhile, which is the next run's to check.
    return written.metadata.generation === cluster.metadata.generation
      ? written
      : { ...cluster, status: written.status };
  }

  /** Removes these annotations. If the object has changed meanwhile, the next run does. */
  async clear(cluster: EdgeCluster, names: string[]): Promise<EdgeCluster> {
    const present = names.filter(
      name => cluster.metadata.annotations?.[name] !== undefined,
    );
    const cleared =
      present.length > 0 &&
      (await this.host.annotate(
        cluster,
        Object.fromEntries(present.map(name => [name, null])),
      ));
    return cleared || cluster;
  }

  /** Lets the host remove the object. */
  async release(cluster: EdgeCluster): Promise<void> {
    const index = cluster.metadata.finalizers?.indexOf(FINALIZER);
    const path = `/metadata/finalizers/${index}`;
    await ignoreStatus(
      404,
      this.patch(cluster, [
        { op: 'test', path, value: FINALIZER },
        { op: 'remove', path },
      ]),
    );
  }

  /** Tests the UID, so that it cannot land on a new cluster of the same name. */
  private async patch(
    { metadata }: EdgeCluster,
    operations: object[],
    subresource: string = '',
  ): Promise<EdgeCluster> {
    const patched = await this.client.patch<EdgeCluster>(
      this.host.clusterPath(metadata.name) + subresource,
      [
        { op: 'test', path: '/metadata/uid', value: metadata.uid },
        ...operations,
      ],
    );
    this.host.clusters.observe(patched);
    return patched;
  }
}
