import { hasCondition } from '../../../kube/objects';
import type { EdgeCluster, StoredStatus } from '../../../model/EdgeCluster';
import { hashOf, sameJson } from '../../../util/json';
import { AppliedConfig, withOwnersChoices } from '../../../model/AppliedConfig';
import type { ConfigRollouts, Refusal } from './ConfigRollouts';

type ConfigRecord = NonNullable<StoredStatus['config']>;

// Add-ons fail for reasons of their own, and have their own rollouts.
const JUDGED = ['DatastoreReady', 'ServerReady', 'WorkersReady'];

export const NOT_NOW: Refusal = {
  reason: 'RolloutWaiting',
  message: 'A change by the platform team waits until the cluster runs.',
};

export interface ConfigChoice {
  config: AppliedConfig;
  record: ConfigRecord;
  /** Why it is not the current config, if it is not. */
  refusal?: Refusal;
}

export interface ConfigQuestion {
  cluster: EdgeCluster;
  current: AppliedConfig;
  applied: AppliedConfig | undefined;
  rollouts: ConfigRollouts;
  /** Stores the record at once. */
  remember(record: ConfigRecord): Promise<void>;
}

/** Which config to build a cluster with now: the current one, or until its turn comes, the one that it has. */
export async function chooseConfig({
  cluster,
  current,
  applied,
  rollouts,
  remember,
}: ConfigQuestion): Promise<ConfigChoice> {
  const { spec, status } = cluster;
  const { awaits, halted } = status?.config ?? {};
  const revisionOf = (config: AppliedConfig): string =>
    hashOf([config, Boolean(status?.workers?.desired)]);
  const revision = revisionOf(current);
  const kept = applied && withOwnersChoices(applied, current);
  const isServing = hasCondition(cluster, 'ServerReady');
  // The edit may be what mends it.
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
    spec.sleeping || !isServing || status?.work
      ? NOT_NOW
      : await rollouts.admit(cluster, revision, () => remember(record));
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
  return record.awaits?.every(part => hasCondition({ status }, part))
    ? { revision: record.revision }
    : record;
}
