import { formatTally, oneCheck, sum, type Tally } from '../checks/Tally.ts';
import { readDevEnv, type DevEnv } from '../stack/devEnv.ts';
import type { StackState, Target } from '../stack/StackState.ts';
import { withStack } from '../stack/withStack.ts';
import { interrupted } from '../system/interrupts.ts';
import { messageOf, print } from '../system/output.ts';
import { callBackstage } from './callBackstage.ts';
import { ClusterTrial } from './ClusterTrial.ts';

interface HostChecks {
  items: Array<{ name: string; status: string; message: string }>;
}

async function checkHost(env: DevEnv): Promise<Tally[]> {
  const path = '/edge-cluster/v1/hosts/default/checks';
  const { items } = await callBackstage<HostChecks>(env, 'GET', path);
  print('The host');
  return items.map(({ name, status, message }) => {
    print(`  ${status}  ${name}: ${message}`);
    return oneCheck(status !== 'Fail');
  });
}

async function runStage(
  title: string,
  work: () => Promise<void>,
): Promise<Tally> {
  const startedAt = Date.now();
  const failure = await work().then(() => undefined, messageOf);
  const seconds = ((Date.now() - startedAt) / 1000).toFixed(1);
  print(
    `  ${failure === undefined ? 'Pass' : 'Fail'}  ${title} (${seconds} s)`,
  );
  failure?.split('\n').forEach(line => print(`        ${line}`));
  return oneCheck(failure === undefined);
}

async function tryCluster(
  trial: ClusterTrial,
  distribution: string,
): Promise<Tally[]> {
  print(`A ${distribution} cluster, ${trial.name}`);
  const stages = {
    'The template makes it, and it turns Ready': () =>
      trial.runTemplate(distribution),
    'Its kubeconfig works with kubectl': () => trial.useKubeconfig(),
    'A pod with a volume claim reaches a Service by name': () =>
      trial.awaitPod(),
    'Its node, pod, Service and log can be read': () => trial.readTabs(),
  };
  const tallies: Tally[] = [];
  for (const [title, work] of Object.entries(stages)) {
    if (sum(tallies).failed === 0) {
      tallies.push(await runStage(title, work));
    }
  }
  return [...tallies, await runStage('It is deleted', () => trial.delete())];
}

/** Tries the main job on a host, reports each stage, and gives the exit code. */
export async function tryHost(
  state: StackState,
  target: Target,
): Promise<number> {
  const tallies: Tally[] = [];
  // A backend that already serves the user's host keeps its own Lease and clusters.
  const namespace = target.context && 'edge-cluster-try';
  await withStack(state, { ...target, namespace }, async stack => {
    const env = readDevEnv(stack.dir);
    tallies.push(...(await checkHost(env)));
    for (const distribution of ['k3s', 'kubernetes']) {
      interrupted.throwIfAborted();
      tallies.push(
        ...(await tryCluster(new ClusterTrial(env, stack), distribution)),
      );
    }
  });
  const total = sum(tallies);
  print(`\n${formatTally(total)}`);
  return total.failed === 0 ? 0 : 1;
}
