import {
  bodyOf,
  eventually,
  findEntity,
  readTask,
  requestBackstage,
  type Answer,
  type Entity,
  type Task,
} from '../harness';

export const CREATE = 'edge-cluster-create';
export const DELETE = 'edge-cluster-delete';
export const STORE = 'edge-cluster-store';
export const PREVIEW = 'edge-cluster-preview';
export const RESTORE = 'edge-cluster-restore';

/** A shipped template, once the catalog has it. */
export function readTemplate(name: string): Promise<Entity> {
  return eventually(async () => {
    const template = await findEntity(name, 'template');
    if (!template) {
      throw new Error(`The catalog has no template ${name}`);
    }
    return template;
  });
}

/** As the guest. */
export function dryRun<Body = object>(
  template: unknown,
  values: object = {},
  secrets?: Record<string, string>,
): Promise<Answer<Body>> {
  return requestBackstage<Body>('guest', 'POST', '/scaffolder/v2/dry-run', {
    template,
    values,
    secrets,
    directoryContents: [],
  });
}

/** Fails with the task's log, which says why it did not complete. */
export function expectCompleted(task: Task): Task {
  if (task.status !== 'completed') {
    throw new Error(`The task is ${task.status}:\n${task.log}`);
  }
  return task;
}

/** All that a user of another team can read of a task: its parameters, steps, log and output. */
export async function readAsStranger(id: string): Promise<string> {
  const path = `/scaffolder/v2/tasks/${id}`;
  const answers = await Promise.all(
    [path, `${path}/events`].map(part =>
      requestBackstage('contractor', 'GET', part),
    ),
  );
  return JSON.stringify(answers.map(answer => bodyOf(answer)));
}

export async function waitForLog(id: string, text: string): Promise<void> {
  await eventually(async () =>
    expect((await readTask(id)).log).toContain(text),
  );
}
