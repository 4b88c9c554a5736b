import type { AuditorService } from '@backstage/backend-plugin-api';
import type { StageType } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type {
  ClusterPlan,
  Distribution,
  TenantPlan,
} from '../distributions/Distribution';
import type { Host } from '../hosts/Host';
import type { KubeClient } from '../kube/KubeClient';
import type { Files } from '../kube/secrets';
import type { EdgeCluster, StoredStatus } from '../model/EdgeCluster';
import type { GroupTree } from '../model/GroupTree';
import type { TenantConnections } from '../tenant/TenantConnections';
import type { AddonSources } from '../features/deploy/addons/AddonSources';
import type { AddonRollouts } from '../features/deploy/addons/AddonRollouts';
import type { ClusterRuntime } from './ClusterRuntime';
import type { AppliedConfig } from '../model/AppliedConfig';
import type { HostObjects } from './HostObjects';

export interface NotReady {
  outcome: 'waiting';
  /** PascalCase, for programs. */
  reason: string;
  /** In words that a user can act on. */
  message: string;
  /** How long this can last before the cluster counts as stalled. */
  patienceMs: number;
  /** Only for what no watch event announces. */
  recheckInMs?: number;
  /** Part of a change that the controller began, and so no fault. */
  planned?: boolean;
  /** The part does its job meanwhile, so the steps that need it may run. */
  usable?: boolean;
}

/** A step that throws is retried with back-off. */
export type StepResult =
  | { outcome: 'done' | 'asleep'; recheckInMs?: number }
  | NotReady;

export const DONE: StepResult = { outcome: 'done' };

export function isUsable(result: StepResult | undefined): boolean {
  return result?.outcome === 'waiting'
    ? Boolean(result.usable)
    : result?.outcome === 'done';
}

/** For what may well take a while: a load balancer, a node for an autoscaler to add, an image. */
export const LONG_STALL_MS = 10 * 60_000;
/** For what hardly ever passes by itself. */
export const SHORT_STALL_MS = 20_000;

export function waiting(
  reason: string,
  message: string,
  patienceMs: number = LONG_STALL_MS,
): NotReady {
  return { outcome: 'waiting', reason, message, patienceMs };
}

/** For a stage of a change that the controller began. */
export function changing(reason: string, message: string): NotReady {
  return { ...waiting(reason, message), planned: true };
}

/** For what only a person can mend. */
export function stalled(reason: string, message: string): NotReady {
  return waiting(reason, message, 0);
}

export const RECORDED = [
  'identityHash',
  'address',
  'endpoint',
  'deviceAddress',
  'addons',
  'workers',
  'workerAllocatable',
  'version',
  'servers',
  'datastore',
  'certificates',
  'dataVolume',
  'podNetwork',
  'lastBackup',
  'defaultApiPort',
  'resolvedNames',
  'probed',
  'workerMemory',
  'isGated',
  'holdings',
  'endpointSince',
] as const;

/** What steps find out for later ones. A step may rely on the findings of the steps that it `needs`. */
export interface Findings
  extends Partial<Pick<TenantPlan, 'identity' | 'api'>> {
  tenant?: KubeClient;
  /** From a backup, for a cluster that has no identity Secret. */
  inheritedIdentity?: Files;
  /** Changes when the datastore has started afresh, which only an ephemeral one does. */
  dataEpoch?: string;
  /** Members are being added, removed or restarted. */
  datastoreIsChanging?: boolean;
  /** Some server still runs an earlier version or configuration. */
  serversLag?: boolean;
  /** When each certificate of the control plane expires. */
  certificateExpiries?: number[];
}

/** Conditions beside those of the steps, each with why it does not hold, or undefined if it does. */
export type Details = Map<
  string,
  Pick<NotReady, 'reason' | 'message'> | undefined
>;

export interface StepContext {
  auditor: AuditorService;
  groups: GroupTree;
  settings: Settings;
  sources: AddonSources;
  rollouts: AddonRollouts;
  details: Details;
  cluster: EdgeCluster;
  plan: ClusterPlan;
  /** What `plan` and `distribution` were made from. */
  config: AppliedConfig;
  /** That of the version before an upgrade, until a server has run the new one. */
  previousConfig?: AppliedConfig;
  /** A new release of the plugin has yet to reach this cluster, so working pods stay. */
  holdsRestarts: boolean;
  distribution: Distribution;
  host: Host;
  objects: HostObjects;
  tenants: TenantConnections;
  runtime: ClusterRuntime;
  signal: AbortSignal;
  found: Findings;
  /** What the status is to remember from now on. */
  record: Pick<StoredStatus, (typeof RECORDED)[number]>;
}

/** Conditions that a cluster has only while they keep it from being Ready. */
export const PASSING_TYPES = ['OperationDone', 'BackupDone'] as const;
export type PassingType = (typeof PASSING_TYPES)[number];

export interface Step {
  condition: StageType;
  /** In place of its stage's `STAGE_NEEDS`. */
  needs?: StageType[];
  /** Must be safe to repeat, from any point. */
  run(context: StepContext): Promise<StepResult>;
}

export function outputOf<Key extends keyof Findings>(
  { found }: Pick<StepContext, 'found'>,
  key: Key,
): NonNullable<Findings[Key]> {
  const value = found[key];
  if (value === undefined) {
    throw new Error(`a step ran before "${key}" was known`);
  }
  return value;
}

export function tenantPlan(context: StepContext): TenantPlan {
  return {
    ...context.plan,
    identity: outputOf(context, 'identity'),
    api: outputOf(context, 'api'),
  };
}
