import type {
  ClusterPlan,
  Distribution,
  TenantPlan,
} from '../distributions/Distribution';
import type { KubeClient } from '../kube/KubeClient';
import type { Files } from '../kube/secrets';
import type { EdgeCluster, StoredStatus } from '../model/EdgeCluster';
import type { AppliedConfig } from '../model/AppliedConfig';
import type { ReconcileContext } from './ReconcileContext';
import { type NotReady, type Result, resultOfError } from './results';

/** Which parts of a cluster a reconcile keeps running. A restore or a move names a mode for each of its stages. */
export type Mode =
  | 'Running'
  /** The datastore and the servers, with no workers and no add-ons. */
  | 'ControlPlaneOnly'
  /** The namespace, the keys and the address. The pods are left to the operation. */
  | 'Frozen'
  /** The namespace, the keys and the address, with every pod stopped. */
  | 'Asleep'
  /** Only the namespace and the address, since the keys come with a move's backup. */
  | 'Arriving';

/** What steps hand to later steps in one reconcile. A feature adds to it with `declare module`. */
export interface Outputs extends Partial<Pick<TenantPlan, 'identity' | 'api'>> {
  /** A client for the cluster's own API. */
  tenant?: KubeClient;
  /** The keys in a backup, for a cluster that has no identity Secret. */
  inheritedIdentity?: Files;
  /** Changes when the datastore has started empty, which only an ephemeral one does. */
  dataEpoch?: string;
  /** The ordinals of the servers that answer. */
  serving?: number[];
  /** Some server still runs an earlier version or configuration. */
  serversLag?: boolean;
}

export type StatusPatch = Partial<StoredStatus>;

/** Conditions that do not decide Ready, by type. Each has the cause why it is False, or undefined if it is True. */
export type ExtraConditions = Record<
  string,
  Pick<NotReady, 'reason' | 'message'> | undefined
>;

/** What a step has learned. The runner merges these parts of all the steps' results. */
export interface Learned {
  outputs?: Outputs;
  status?: StatusPatch;
  conditions?: ExtraConditions;
}

export type StepResult = Result & Learned;

export type StepContext = Readonly<
  Omit<ReconcileContext, 'writer'> & {
    /** The object as it was stored before the first step. */
    cluster: EdgeCluster;
    /** Its status, with the patches of the earlier steps. */
    status: Readonly<StatusPatch>;
    outputs: Readonly<Outputs>;
    /** The results of the earlier steps, by condition. A step that could not run has none. */
    results: ReadonlyMap<string, Result>;
    plan: ClusterPlan;
    distribution: Distribution;
    /** The config that `plan` and `distribution` were made from. */
    config: AppliedConfig;
    /** The config from before an upgrade, until a server has run the new version. */
    previousConfig?: AppliedConfig;
    /** A new release of the plugin has yet to be rolled out to this cluster, so pods that work are not restarted. */
    holdsRestarts: boolean;
  }
>;

/** One part of a cluster. app/pipeline.ts lists the steps in the order in which they run. */
export interface Step {
  /** The type of the condition that shows the step's result. */
  condition: string;
  /** The condition is in the status only while it is False. */
  transient?: boolean;
  /** The modes in which the step runs. Every mode if absent. */
  modes?: Mode[];
  /** The conditions that must be usable first. The step may rely on those steps' outputs. */
  needs: string[];
  /** A cluster that lacks this part has no such condition, and no step waits for it. Every cluster has it if absent. */
  isPartOf?(plan: ClusterPlan): boolean;
  /** A step that does not apply to a cluster counts as done. */
  appliesTo?(context: StepContext): boolean;
  /** Must be safe to repeat from any point. A throw is retried with back-off. */
  run(context: StepContext): Promise<StepResult>;
}

/** Adds what a step has learned so far to the result of the rest of its work, even if that work throws. */
export async function withLearned(
  learned: Learned,
  rest: Promise<StepResult>,
): Promise<StepResult> {
  const result: StepResult = await rest.catch(resultOfError);
  return {
    ...result,
    outputs: { ...learned.outputs, ...result.outputs },
    status: { ...learned.status, ...result.status },
    conditions: { ...learned.conditions, ...result.conditions },
  };
}

/** An output of a step that the caller needs. */
export function outputOf<Key extends keyof Outputs>(
  { outputs }: Pick<StepContext, 'outputs'>,
  key: Key,
): NonNullable<Outputs[Key]> {
  const value = outputs[key];
  if (value === undefined) {
    throw new ReferenceError(
      `a step reads "${key}" without needing the step that gives it`,
    );
  }
  return value;
}

export function tenantPlan(context: StepContext): TenantPlan {
  const api = outputOf(context, 'api');
  const { serving } = context.outputs;
  // Nodes are sent only to servers that answer.
  const perServer = api.perServer?.filter(
    (_, ordinal) => serving?.includes(ordinal) ?? true,
  );
  return {
    ...context.plan,
    identity: outputOf(context, 'identity'),
    api: { ...api, perServer },
  };
}
