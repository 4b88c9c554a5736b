import type { ActionRun } from './ActionRun';

/** The same for every run of one step. The name and `details` tell apart the rounds of a step with `each`. */
export function idempotencyKey(run: ActionRun, ...details: string[]): string {
  const { task, step } = run.ctx;
  const stepId = encodeURIComponent(step?.id ?? '');
  return [task.id, stepId, run.name, ...details].join('/');
}
