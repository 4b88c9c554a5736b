import { eventually, readTask, type Task } from '../harness';

export const CREATE = 'edge-cluster-create';
export const DELETE = 'edge-cluster-delete';

/** Fails with the task's log, which says why it did not complete. */
export function expectCompleted(task: Task): Task {
  if (task.status !== 'completed') {
    throw new Error(`The task is ${task.status}:\n${task.log}`);
  }
  return task;
}

export async function waitForLog(id: string, text: string): Promise<void> {
  await eventually(async () =>
    expect((await readTask(id)).log).toContain(text),
  );
}
