import { hasCondition } from '../../../kube/objects';
import {
  type EdgeCluster,
  isAsleep,
  type StoredStatus,
} from '../../../model/EdgeCluster';
import { hashOf, sameJson } from '../../../util/json';
import { AppliedConfig, withOwnersChoices } from '../../../model/AppliedConfig';
import type { ConfigRollouts, Refusal } from './ConfigRollouts';

type ConfigRecord = NonNullable<StoredStatus['config']>;

// The conditions that judge a change. Add-ons fail for reasons of their own, and have their own rollouts.
const JUDGED = [
  'DatastoreReady',
  'ServerReady',
  'ControllersReady',
  'WorkersReady',
  'SyncerReady',
];

export const NOT_NOW: Refusal = {
  reason: 'RolloutWaiting',
  message: 'A change by the platform team waits until the cluster runs.',
};

export interface ConfigChoice {
  config: AppliedConfig;
  record: ConfigRecord;
  /** Why `config` is not the current config, if it is not. */
  refusal?: Refusal;
}

export interface ConfigQuestion {
  cluster: EdgeCluster;
  current: AppliedConfig;
  applied: AppliedConfig | undefined;
  rollouts: ConfigRollouts;
  /** Writes the record to the status at once. */
  checkpoint(record: ConfigRecord): Promise<void>;
}

/** Chooses the current config if the cluster's turn has come, and otherwise the config that the cluster has. */
export async function chooseConfig({
  cluster,
  current,
  applied,
  rollouts,
  checkpoint,
}: ConfigQuestion): Promise<ConfigChoice> {
  const { status } = cluster;
  const { awaits, halted } = status?.config ?? {};
  const revisionOf = (config: AppliedConfig): string =>
    hashOf([config, Boolean(status?.workers?.desired)]);
  const revision = revisionOf(current);
  const kept = applied && withOwnersChoices(applied, current);
  const isServing = hasCondition(cluster, 'ServerReady');
  // A cluster that does not work takes the change at once, since the change may be what mends it.
  const hasNothingToLose =
    !status?.apiFirstUpAt ||
    Boolean(awaits) ||
    (!isServing && hasCondition(cluster, 'Stalled'));
  if (!kept || sameJson(kept, current) || hasNothingToLose) {
    return { config: current, record: { revision, awaits } };
  }
  const record = {
    revision,
    awaits: JUDGED.filter(part => hasCondition(cluster, part)),
  };
  const refusal =
    isAsleep(cluster) || !isServing || status?.work
      ? NOT_NOW
      : await rollouts.admit(cluster, revision, () => checkpoint(record));
  return refusal
    ? {
        config: kept,
        refusal,
        record: {
          revision: revisionOf(kept),
          halted: refusal.haltedBy
            ? { revision, by: refusal.haltedBy }
            : halted,
        },
      }
    : { config: current, record };
}

/** Ends a cluster's part in a rollout once all that worked before works again. */
export function settled(
  record: ConfigRecord,
  status: StoredStatus,
): ConfigRecord {
  // A tenant's own rule against Leases must not halt the rollout for other tenants.
  const passing = status.conditions
    .filter(each => each.status === 'True' || each.reason === 'LeaseRefused')
    .map(({ type }) => type);
  return record.awaits?.every(part => passing.includes(part))
    ? { revision: record.revision }
    : record;
}
