import type { Operation } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isNotReady, isUsable, type NotReady } from '../../../engine/results';
import type { BackupStore } from '../store/BackupStore';
import { noStore } from '../../../model/backupRules';
import type { Work } from '../../../model/storedWork';
import { type Mode, type StatusPatch, StepContext } from '../../../engine/Step';
import type { Component } from '../../../model/names';

/** An operation is a restore, a move or a rotation of keys. It goes through stages, one in each reconcile. */
export interface StageContext extends StepContext {
  store?: BackupStore;
  operation: Operation;
  work: Work;
  /** A pod that the stage `stops`, and that has yet to stop. */
  podLeft?: string;
}

/** Goes on to another stage. The status is written before that stage runs, so a crash resumes there. */
export interface Next {
  outcome: 'next';
  work: Partial<Work> & Pick<Work, 'stage'>;
  operation?: Partial<Operation>;
  status?: StatusPatch;
}

export interface End {
  outcome: 'end';
  phase: 'Completed' | 'Failed';
  message: string;
}

export type StageResult = NotReady | Next | End;

export interface Stage {
  /** What the status says as the stage begins. */
  message: string;
  /** Decides which steps run before the stage's own work. */
  mode: Mode | ((work: Work) => Mode);
  /** The components whose pods are kept stopped. Each group stops once the group before it has. */
  stops?: Component[][];
  /** Must be safe to repeat from any point. */
  run(context: StageContext): Promise<StageResult>;
  /** What follows once a wait has stalled. Without a result, the cluster is stalled and the stage goes on trying. */
  giveUp?(context: StageContext, cause: string): Next | End | undefined;
}

export function next(stage: Work['stage'], work: Partial<Work> = {}): Next {
  return { outcome: 'next', work: { ...work, stage } };
}

/** The seconds since the operation stopped the servers, if it has. */
export function downtimeOf({ stoppedAt }: Work): number | undefined {
  return stoppedAt
    ? Math.ceil((Date.now() - Date.parse(stoppedAt)) / 1000)
    : undefined;
}

export function storeOf({ store }: { store?: BackupStore }): BackupStore {
  if (!store) {
    throw noStore();
  }
  return store;
}

/** Undefined if this step's part is usable. Otherwise the likeliest cause: the wait that stalls soonest. */
export function blockerOf(
  { results }: StageContext,
  condition: string,
): NotReady | undefined {
  if (isUsable(results.get(condition))) {
    return undefined;
  }
  const [{ reason, message, outcome, stallAfterMs, recheckInMs }] = [
    ...results.values(),
  ]
    .filter(isNotReady)
    .sort((a, b) => a.stallAfterMs - b.stallAfterMs);
  return { reason, message, outcome, stallAfterMs, recheckInMs };
}
