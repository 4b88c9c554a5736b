import {
  STAGE_NEEDS,
  type StageType,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isKubeError } from '../kube/KubeApiError';
import { errorMessage, stackOf } from '../util/errorMessage';
import type { Meters } from './Meters';
import {
  BRIEFLY,
  isUsable,
  PassingType,
  stalled,
  Step,
  StepContext,
  StepResult,
  Waiting,
  waiting,
} from './Step';
import { accessStep } from './steps/accessStep';
import { addonsStep } from './steps/addonsStep';
import { bootstrapStep } from './steps/bootstrapStep';
import { controllersStep } from './steps/controllersStep';
import { datastoreStep } from './steps/datastoreStep';
import { endpointStep } from './steps/endpointStep';
import { identityStep } from './steps/identityStep';
import { namespaceStep } from './steps/namespaceStep';
import { serverStep } from './steps/serverStep';
import { systemPodsStep } from './steps/systemPodsStep';
import { workersStep } from './steps/workersStep';

export const ALWAYS: Step[] = [namespaceStep, identityStep, endpointStep];
export const AWAKE: Step[] = [
  datastoreStep,
  serverStep,
  accessStep,
  bootstrapStep,
  workersStep,
  addonsStep,
  controllersStep,
  systemPodsStep,
];

/** A step that could not run, because one that it needs is not done, has no result. */
export type StepResults = Map<StageType | PassingType, StepResult>;

export function resultOfError(error: unknown): Waiting {
  if (isKubeError(error, 403) && /cannot \w+ resource/.test(error.message)) {
    return stalled(
      'MissingPermission',
      `The backend lacks an RBAC permission on the host (see deploy/rbac.yaml): ${error.message}`,
    );
  }
  const refused = isKubeError(error, 400, 403, 422);
  return waiting(
    'Error',
    `Retrying after an error: ${errorMessage(error)}`,
    refused ? BRIEFLY : undefined,
  );
}

/** The steps of one reconcile, and what came of them. */
export class StepRunner {
  readonly results: StepResults = new Map();
  /** Something has thrown, and is to be retried with back-off. */
  failed = false;

  constructor(readonly context: StepContext, private readonly meters: Meters) {}

  /** Runs every step whose needs are met, so that one wait does not hold up what is independent of it. */
  async run(...steps: Step[]): Promise<void> {
    for (const step of steps) {
      const needs = step.needs ?? STAGE_NEEDS[step.condition];
      if (needs.every(need => isUsable(this.results.get(need)))) {
        this.results.set(
          step.condition,
          await this.attempt(step.condition, () => step.run(this.context)),
        );
      }
    }
  }

  async attempt<T>(name: string, work: () => Promise<T>): Promise<T | Waiting> {
    const { signal, host, plan } = this.context;
    const startedAt = performance.now();
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      host.logger.warn(`A step failed: ${errorMessage(error)}`, {
        cluster: plan.name,
        step: name,
        ...stackOf(error),
      });
      this.failed = true;
      this.meters.failed(name);
      return resultOfError(error);
    } finally {
      this.meters.stepRan(name, performance.now() - startedAt);
    }
  }
}
