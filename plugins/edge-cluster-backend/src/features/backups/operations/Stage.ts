import type {
  Operation,
  StageType,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { BackupStore } from '../store/BackupStore';
import type { NameClaims } from '../../../hosts/NameClaims';
import { noStore } from '../../../model/backupRules';
import type { Work } from '../../../model/storedWork';
import type { BackupParts } from '../runs/BackupRuns';
import type { StepRunner } from '../../../engine/runSteps';
import { isUsable, StepContext, NotReady } from '../../../engine/Step';

export interface OperationParts extends BackupParts {
  claims: NameClaims;
}

/** One reconcile of a cluster that has an operation under way. */
export interface StageRun {
  parts: OperationParts;
  context: StepContext;
  steps: StepRunner;
  operation: Operation;
  work: Work;
}

/** It is stored before anything more is done, so a crash resumes there. */
export interface Next {
  outcome: 'next';
  work: Partial<Work> & Pick<Work, 'stage'>;
  operation?: Partial<Operation>;
}

export interface End {
  outcome: 'end';
  phase: 'Completed' | 'Failed';
  message: string;
}

export interface Stage {
  /** What the status says as it begins. */
  doing: string;
  /** Runs the steps that may run meanwhile, and its own work. Must be safe to repeat, from any point. */
  run(run: StageRun): Promise<NotReady | Next | End>;
  /** What follows a wait that has lasted too long. Without one, the cluster is stalled and the stage goes on trying. */
  giveUp?(run: StageRun, cause: string): Next | End | undefined;
}

export function next(stage: Work['stage'], work: Partial<Work> = {}): Next {
  return { outcome: 'next', work: { ...work, stage } };
}

export function storeOf({ parts }: StageRun): BackupStore {
  if (!parts.store) {
    throw noStore();
  }
  return parts.store;
}

/** What keeps this part from working: the wait that we have least patience with. Undefined if it works. */
export function obstacleTo(
  { steps: { results } }: StageRun,
  part: StageType,
): NotReady | undefined {
  return isUsable(results.get(part))
    ? undefined
    : [...results.values()]
        .filter(result => result.outcome === 'waiting')
        .sort((a, b) => a.patienceMs - b.patienceMs)[0];
}
