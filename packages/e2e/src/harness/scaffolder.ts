import { stripVTControlCharacters } from 'node:util';
import type { Caller } from './callers';
import { CLUSTER_TIMEOUT_MS } from './clusters';
import { eventually } from './eventually';
import { bodyOf, requestBackstage } from './request';

const TASKS = '/scaffolder/v2/tasks';

export interface Task {
  id: string;
  status: 'open' | 'processing' | 'completed' | 'failed' | 'cancelled';
  /** One line for each event. */
  log: string;
  /** The template's output, once it has completed. */
  output?: Record<string, unknown>;
  /** Why it failed. */
  error?: string;
}

interface TaskEvent {
  type: string;
  body: {
    message?: string;
    output?: Record<string, unknown>;
    error?: { message: string };
  };
}

/** Starts `template:default/<template>`, and gives the task's id. */
export async function startTemplate(
  as: Caller,
  template: string,
  values: object,
  secrets?: Record<string, string>,
): Promise<string> {
  const answer = await requestBackstage<{ id: string }>(as, 'POST', TASKS, {
    templateRef: `template:default/${template}`,
    values,
    secrets,
  });
  return bodyOf(answer).id;
}

export async function readTask(id: string): Promise<Task> {
  const path = `${TASKS}/${id}`;
  const { status } = bodyOf(
    await requestBackstage<Pick<Task, 'status'>>('admin', 'GET', path),
  );
  const events = bodyOf(
    await requestBackstage<TaskEvent[]>('admin', 'GET', `${path}/events`),
  );
  const last = events.filter(event => event.type === 'completion').pop();
  return {
    id,
    status,
    log: stripVTControlCharacters(
      events.map(event => event.body.message ?? '').join('\n'),
    ),
    output: last?.body.output,
    error: last?.body.error?.message,
  };
}

/** Returns once the task has ended, in whatever way. */
export function waitForTask(id: string): Promise<Task> {
  return eventually(
    async () => {
      const task = await readTask(id);
      if (task.status === 'open' || task.status === 'processing') {
        throw new Error(`Task ${id} is still ${task.status}:\n${task.log}`);
      }
      return task;
    },
    { timeoutMs: CLUSTER_TIMEOUT_MS, intervalMs: 500 },
  );
}

export async function cancelTask(as: Caller, id: string): Promise<void> {
  bodyOf(await requestBackstage(as, 'POST', `${TASKS}/${id}/cancel`));
}

export async function runTemplate(
  as: Caller,
  template: string,
  values: object,
  secrets?: Record<string, string>,
): Promise<Task> {
  return waitForTask(await startTemplate(as, template, values, secrets));
}
