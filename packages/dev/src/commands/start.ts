import { setTimeout as sleep } from 'node:timers/promises';
import { APP_URL } from '../stack/addresses.ts';
import type { StackState, Target } from '../stack/StackState.ts';
import { describeHost, startStack } from '../stack/startStack.ts';
import { stopStack } from '../stack/stopStack.ts';
import { interrupted } from '../system/interrupts.ts';
import { print, progress } from '../system/output.ts';

/** Stays until Ctrl-C, a crash, or a `./dev stop` from elsewhere. */
async function stayInForeground(state: StackState): Promise<void> {
  while (state.record()?.starter.pid === process.pid) {
    const crashed = [state.backend, state.app, state.store].find(part =>
      part.hasCrashed(),
    );
    if (crashed) {
      await stopStack(state);
      throw new Error(`The ${crashed.name} ended. ${crashed.describeLog()}`);
    }
    if (interrupted.aborted) {
      progress('Stopping');
      await stopStack(state);
      return;
    }
    await sleep(250);
  }
}

export async function start(
  state: StackState,
  { target, detach }: { target: Target; detach: boolean },
): Promise<void> {
  if (state.isRunning()) {
    progress(describeHost(state));
    print(`Edge Cluster is already running at ${APP_URL}`);
    if (target.context && target.context !== state.record()?.target.context) {
      throw new Error(`Run ./dev stop first to use context ${target.context}.`);
    }
    if (target.hosts === 2 && !state.record()?.hosts?.second) {
      throw new Error(
        'Run ./dev stop first to have two hosts, or ./dev second-host start.',
      );
    }
    return;
  }
  await startStack(state, target);
  progress(describeHost(state));
  progress(`The backend logs to ${state.backend.logPath}`);
  progress(`Stop with ${detach ? './dev stop' : 'Ctrl-C'}. Clusters are kept.`);
  print(`Edge Cluster is running at ${APP_URL}`);
  if (!detach) {
    await stayInForeground(state);
  }
}
