/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
import { applySpec } from '../../../../../plugins/edge-cluster-backend/src/app/applySpec';
import type { ClusterContext } from '../../../../../plugins/edge-cluster-backend/src/app/ControllerParts';
import { ClusterRuntime } from '../../../../../plugins/edge-cluster-backend/src/engine/ClusterRuntime';
import { statusAfterSteps } from '../../../../../plugins/edge-cluster-backend/src/engine/status';
import type {
  StatusPatch,
  StepResult,
} from '../../../../../plugins/edge-cluster-backend/src/engine/Step';
import type { Host } from '../../../../../plugins/edge-cluster-backend/src/hosts/Host';
import {
  type ResourceType,
  resourcePath,
} from '../../../../../plugins/edge-cluster-backend/src/kube/objects';
import {
  clusterNamespace,
  type EdgeCluster,
  type StoredStatus,
} from '../../../../../plugins/edge-cluster-backend/src/model/EdgeCluster';
import { eventually } from '../../harness';
import {
  ClusterWriter,
  Kinds,
  type KubeClient,
  type Stored,
} from '../../support/backendInternals';
import type { StepRig } from './StepRig';

/** Like `eventually`, with time for an API server to start on a busy machine. */
export function patiently(check: () => Promise<void>): Promise<void> {
  return eventually(check, { timeoutMs: 150_000 });
}

/** One cluster's object. Nothing reconciles it until a test does. */
export class RigCluster {
  runtime = new ClusterRuntime(() => {});
  /** What each step returned in the last run, by condition. A step that could not run has no entry. */
  results: Record<string, StepResult> = {};

  constructor(
    private readonly rig: StepRig,
    public object: EdgeCluster,
    private readonly host: Host = rig.parts.host,
  ) {}

  get name(): string {
    return this.object.metadata.name;
  }

  get namespace(): string {
    return clusterNamespace(this.object);
  }

  get status(): StoredStatus {
    return this.object.status as StoredStatus;
  }

  /** The client that serverStep gave the later steps in the last run. */
  get tenant(): KubeClient {
    return this.results.ServerReady.outputs?.tenant as KubeClient;
  }

  /** Gives `work` the context of a reconcile of the object as it is now. */
  async reconcileWith(
    work: (context: ClusterContext) => Promise<void>,
  ): Promise<void> {
    const { host, runtime } = this;
    const stored = (await host.fetch(this.name)) as EdgeCluster;
    const writer = new ClusterWriter(host, host.client, stored);
    await work({ ...this.rig.parts, writer, runtime });
    this.object = writer.cluster;
  }

  /** Runs the pipeline once, and writes the status. */
  async run(): Promise<Record<string, StepResult>> {
    await this.reconcileWith(async context => {
      const { writer } = context;
      const run = await applySpec(context);
      if (!('steps' in run)) {
        throw new Error(run.message);
      }
      this.results = Object.fromEntries(run.results);
      await writer.writeStatus(
        statusAfterSteps(writer.cluster, run, new Date()).status,
      );
    });
    return this.results;
  }

  /** Runs the pipeline until the step of this condition returns a result like `expected`. */
  until(
    condition: string,
    expected: object = { outcome: 'done' },
  ): Promise<void> {
    const check = async (): Promise<void> => {
      const results = await this.run();
      // If the step could not run, the failure shows the cluster's own explanation.
      expect(
        results[condition] ?? { blockedBy: this.status.message },
      ).toMatchObject(expected);
    };
    return patiently(check);
  }

  setStatus(fields: StatusPatch): Promise<void> {
    return this.reconcileWith(({ writer }) => writer.checkpoint(fields));
  }

  async setSpec(spec: object): Promise<void> {
    this.object = await this.rig.admin.patch(this.host.clusterPath(this.name), {
      spec,
    });
  }

  /** Sets an annotation of the plugin to this JSON, or removes it. */
  async annotate(name: string, value: unknown): Promise<void> {
    const annotations = {
      [`edgecluster.dev/${name}`]:
        value === null ? null : JSON.stringify(value),
    };
    this.object = await this.rig.admin.patch(this.host.clusterPath(this.name), {
      metadata: { annotations },
    });
  }

  /** Reads an object in the cluster's namespace on the host. */
  get<Model>(
    type: ResourceType,
    name: string,
  ): Promise<Stored<Model> | undefined> {
    return this.rig.admin.get<Stored<Model>>(type, {
      name,
      namespace: this.namespace,
    });
  }

  remove(type: ResourceType, name: string): Promise<void> {
    return this.rig.admin.delete(type, { name, namespace: this.namespace });
  }

  async patch(
    type: ResourceType,
    name: string,
    patch: object,
    subresource = '',
  ): Promise<void> {
    const path = resourcePath(type, { name, namespace: this.namespace });
    await this.rig.admin.patch(path + subresource, patch);
  }

  /** Reports a pod's state as a kubelet would, once the pod exists. */
  setPodStatus(name: string, status: object): Promise<void> {
    return eventually(() => this.patch(Kinds.Pod, name, { status }, '/status'));
  }

  async replicas(component: string): Promise<number | undefined> {
    const set = await this.get<{ spec: { replicas: number } }>(
      Kinds.StatefulSet,
      component,
    );
    return set?.spec.replicas;
  }

  /** Whether the API's Service selects no pod. */
  async isClosed(): Promise<boolean> {
    const service = await this.get<{ spec: { selector: object } }>(
      Kinds.Service,
      'api',
    );
    return 'edgecluster.dev/arriving' in (service?.spec.selector ?? {});
  }

  /** Lets the cluster's server pods start. Each then runs a real API server. */
  allowServers(): void {
    this.rig.serving.add(this.namespace);
  }
}
