import {
  STAGE_NEEDS,
  type StageType,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isKubeError } from '../kube/KubeApiError';
import { errorMessage, stackOf } from '../util/errorMessage';
import type { ControllerMetrics } from './ControllerMetrics';
import {
  SHORT_STALL_MS,
  isUsable,
  PassingType,
  stalled,
  Step,
  StepContext,
  StepResult,
  NotReady,
  waiting,
} from './Step';
import { accessStep } from '../features/access/enforcement/accessStep';
import { addonsStep } from '../features/deploy/addons/addonsStep';
import { bootstrapStep } from '../features/controlplane/bootstrapStep';
import { controllersStep } from '../features/controlplane/servers/controllersStep';
import { datastoreStep } from '../features/controlplane/datastore/datastoreStep';
import { endpointStep } from '../features/controlplane/exposure/endpointStep';
import { identityStep } from '../features/controlplane/identityStep';
import { namespaceStep } from '../features/controlplane/namespace/namespaceStep';
import { serverStep } from '../features/controlplane/servers/serverStep';
import { systemPodsStep } from '../features/nodes/systemPodsStep';
import { workersStep } from '../features/nodes/workers/workersStep';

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

export function resultOfError(error: unknown): NotReady {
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
    refused ? SHORT_STALL_MS : undefined,
  );
}

/** The steps of one reconcile, and what came of them. */
export class StepRunner {
  readonly results: StepResults = new Map();
  /** Something has thrown, and is to be retried with back-off. */
  failed = false;

  constructor(
    readonly context: StepContext,
    private readonly meters: ControllerMetrics,
  ) {}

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

  async attempt<T>(
    name: string,
    work: () => Promise<T>,
  ): Promise<T | NotReady> {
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
