import { setTimeout as sleep } from 'node:timers/promises';
import { interrupted } from '../system/interrupts.ts';
import { progress } from '../system/output.ts';
import { hostKubectl } from './hostKubectl.ts';
import type { StackState } from './StackState.ts';

export const POOLED = [
  { distribution: 'k3s' },
  { distribution: 'kubernetes' },
  // What the templates ask for by default.
  { distribution: 'k3s', workers: { shared: true } },
];

const PATIENCE_MS = 120_000;

/** Waits until the host has the members that the config asks for, all Ready. A create works without them, so it only warns. */
export async function waitForPools(state: StackState): Promise<void> {
  const { target, hosts } = state.record() ?? {};
  if (!hosts) {
    return;
  }
  const kubectl = hostKubectl(hosts.default, state);
  const wanted = 'Ready,'.repeat((target?.poolSize ?? 0) * POOLED.length);
  const givenUpAt = Date.now() + PATIENCE_MS;
  while (Date.now() < givenUpAt) {
    const phases = await kubectl(
      ...['get', 'edgeclusters', '--all-namespaces'],
      '--selector=edgecluster.dev/pool',
      '--output=jsonpath={range .items[*]}{.status.phase},{end}',
    );
    if (phases.trim() === wanted) {
      return;
    }
    await sleep(1_000, undefined, { signal: interrupted });
  }
  progress('The warm pools are not at their size yet. Going on without them.');
}
