import type { StageType } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isKubeError } from '../kube/KubeApiError';
import { errorMessage } from '../util/errorMessage';
import {
  BRIEFLY,
  isUsable,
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
import { datastoreStep } from './steps/datastoreStep';
import { endpointStep } from './steps/endpointStep';
import { identityStep } from './steps/identityStep';
import { namespaceStep } from './steps/namespaceStep';
import { serverStep } from './steps/serverStep';
import { sleepStep } from './steps/sleepStep';
import { workersStep } from './steps/workersStep';

const ALWAYS: Step[] = [namespaceStep, identityStep, endpointStep];
const AWAKE: Step[] = [
  datastoreStep,
  serverStep,
  accessStep,
  bootstrapStep,
  workersStep,
  addonsStep,
];

/** A step that could not run, because one that it needs is not done, has no result. */
export type StepResults = Map<StageType, StepResult>;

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

/** Runs every step whose needs are met, so that one wait does not hold up what is independent of it. */
export async function runSteps(
  context: StepContext,
): Promise<{ results: StepResults; failed: boolean }> {
  const results: StepResults = new Map();
  let failed = false;
  const rest = context.plan.spec.sleeping ? [sleepStep] : AWAKE;
  for (const step of [...ALWAYS, ...rest]) {
    if (step.needs.every(need => isUsable(results.get(need)))) {
      try {
        results.set(step.condition, await step.run(context));
      } catch (error) {
        context.signal.throwIfAborted();
        context.host.logger.warn(`A step failed: ${errorMessage(error)}`, {
          cluster: context.plan.name,
          step: step.condition,
        });
        results.set(step.condition, resultOfError(error));
        failed = true;
      }
    }
  }
  return { results, failed };
}
