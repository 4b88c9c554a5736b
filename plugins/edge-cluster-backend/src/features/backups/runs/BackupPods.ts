import type { V1StatefulSet } from '@kubernetes/client-node';
import { Kinds } from '../../../kube/objects';
import { clusterNamespace, EdgeCluster } from '../../../model/EdgeCluster';
import { Component, COMPONENT_LABEL } from '../../../model/names';
import type { HostObjects } from '../../../engine/HostObjects';
import { isReady, podsOf, RunningSet } from '../../../engine/workloads/pods';

/** The pods of a cluster that is being deleted. No step runs for it, since its spec may be one that they refuse. */
export class BackupPods {
  private readonly namespace: string;

  constructor(
    private readonly cluster: EdgeCluster,
    private readonly objects: HostObjects,
  ) {
    this.namespace = clusterNamespace(cluster);
  }

  /** Also holds for one that is falling asleep, or has only just been told to wake. */
  async isAsleep(): Promise<boolean> {
    const set = await this.set('datastore');
    return Boolean(this.cluster.spec.sleeping) || set?.spec?.replicas === 0;
  }

  /** Stops the servers and workers. Returns whether the servers, through which every write goes, have gone. */
  async stopWrites(): Promise<boolean> {
    await this.scale('worker', 0);
    const set = await this.scale('server', 0);
    // Until the host has seen the change, it may still be making a pod.
    const isSeen = set?.status?.observedGeneration === set?.metadata.generation;
    return (
      isSeen && !set?.status?.replicas && !(await this.pods('server')).size
    );
  }

  /** Starts the datastore if it is stopped. Returns false if it has no volume left to start on. */
  async startDatastore(): Promise<boolean> {
    if ((await this.set('datastore'))?.spec?.replicas !== 0) {
      return true;
    }
    const claims = await this.objects.list(
      Kinds.PersistentVolumeClaim,
      this.namespace,
    );
    const hasData = claims.some(
      ({ metadata }) => metadata.labels?.[COMPONENT_LABEL] === 'datastore',
    );
    if (hasData) {
      const members = this.cluster.status?.datastore?.members || 1;
      await this.scale('datastore', members);
    }
    return hasData;
  }

  async isDatastoreReady(): Promise<boolean> {
    return [...(await this.pods('datastore')).values()].some(isReady);
  }

  private pods(component: Component): ReturnType<typeof podsOf> {
    const { objects, namespace } = this;
    return podsOf({ objects, plan: { namespace } }, component);
  }

  private set(name: Component): Promise<RunningSet | undefined> {
    const { objects, namespace } = this;
    return objects.get<V1StatefulSet>(Kinds.StatefulSet, { name, namespace });
  }

  private async scale(
    component: Component,
    replicas: number,
  ): Promise<RunningSet | undefined> {
    const set = await this.set(component);
    return !set || set.spec?.replicas === replicas
      ? set
      : this.objects.patch<V1StatefulSet>(Kinds.StatefulSet, set.metadata, {
          spec: { replicas },
        });
  }
}
