import { logWarning } from './ReconcileContext';
import {
  DONE,
  isNotReady,
  isUsable,
  type Result,
  resultOfError,
} from './results';
import {
  type ExtraConditions,
  type Mode,
  type Outputs,
  type StatusPatch,
  Step,
  StepContext,
  StepResult,
} from './Step';

/** All that the steps of one reconcile have returned. */
export interface StepsRun {
  /** Every step that the cluster has, run or not. */
  steps: Array<Pick<Step, 'condition' | 'transient'>>;
  results: ReadonlyMap<string, Result>;
  status: StatusPatch;
  conditions: ExtraConditions;
}

async function runStep(step: Step, context: StepContext): Promise<StepResult> {
  const { signal, host, cluster, metrics } = context;
  if (step.appliesTo?.(context) === false) {
    return DONE;
  }
  const startedAt = performance.now();
  const result = await step.run(context).catch(resultOfError);
  signal.throwIfAborted();
  metrics.stepRan(step.condition, performance.now() - startedAt);
  if (isNotReady(result) && result.error) {
    logWarning(
      host,
      cluster,
      `The step ${step.condition} failed`,
      result.error,
    );
    metrics.failed(step.condition);
  }
  return result;
}

/** Runs each step of the mode whose needs are met, so that one wait does not hold up the steps that are independent of it. */
export async function runSteps(
  pipeline: Step[],
  mode: Mode,
  context: Omit<StepContext, 'status' | 'outputs' | 'results'>,
): Promise<StepsRun> {
  const steps = pipeline.filter(step => step.isPartOf?.(context.plan) ?? true);
  const absent = pipeline
    .filter(step => !steps.includes(step))
    .map(step => step.condition);
  const results = new Map<string, Result>();
  const run: StepsRun = { steps, results, status: {}, conditions: {} };
  let outputs: Outputs = {};
  for (const step of steps) {
    const { condition, needs, modes = [mode] } = step;
    if (
      modes.includes(mode) &&
      needs.every(need => absent.includes(need) || isUsable(results.get(need)))
    ) {
      const status = { ...context.cluster.status, ...run.status };
      const result = await runStep(step, {
        ...context,
        status,
        outputs,
        results,
      });
      results.set(condition, result);
      outputs = { ...outputs, ...result.outputs };
      Object.assign(run.status, result.status);
      Object.assign(run.conditions, result.conditions);
    }
  }
  return run;
}
