import { toError } from '@backstage/errors';

export type TaskState<T> =
  | { state: 'running' }
  | { state: 'done'; result: T }
  | { state: 'failed'; error: Error };

interface Task {
  key: string;
  stop: AbortController;
  outcome: TaskState<unknown>;
}

/** One cluster's work that takes too long for a reconcile to wait for. The end of a task wakes the reconciler. */
export class BackgroundTasks {
  private readonly tasks = new Map<string, Task>();

  constructor(private readonly wake: () => void) {}

  /** Starts `work` unless it has been started with this key, and gives its state. A new key cancels the earlier task of that name. */
  run<T>(
    name: string,
    key: string,
    work: (signal: AbortSignal) => Promise<T>,
  ): TaskState<T> {
    const existing = this.tasks.get(name);
    if (existing?.key === key) {
      return existing.outcome as TaskState<T>;
    }
    this.cancel(name);
    const task: Task = {
      key,
      stop: new AbortController(),
      outcome: { state: 'running' },
    };
    this.tasks.set(name, task);
    const end = (outcome: TaskState<T>): void => {
      task.outcome = outcome;
      if (!task.stop.signal.aborted) {
        this.wake();
      }
    };
    work(task.stop.signal).then(
      result => end({ state: 'done', result }),
      error => end({ state: 'failed', error: toError(error) }),
    );
    return { state: 'running' };
  }

  cancel(name: string): void {
    this.tasks.get(name)?.stop.abort(new Error('it is no longer wanted'));
    this.tasks.delete(name);
  }

  cancelAll(): void {
    [...this.tasks.keys()].forEach(name => this.cancel(name));
  }
}
