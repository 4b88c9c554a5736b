import { setMaxListeners } from 'node:events';

const controller = new AbortController();

/** Aborted by Ctrl-C. Waits and child processes then fail, and each caller cleans up as after any failure. */
export const interrupted: AbortSignal = controller.signal;

export function catchInterrupts(): void {
  // Each running job listens, and Node would warn of more than ten.
  setMaxListeners(0, interrupted);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => controller.abort());
  }
  // A closed terminal or pipe must not end the process before it has cleaned up.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', () => controller.abort());
  }
}
