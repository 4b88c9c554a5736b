import { setTimeout as sleep } from 'node:timers/promises';
import { routedNamespaceLabels } from '@edge-cluster/sandbox';
import type { V1Pod } from '@kubernetes/client-node';
import {
  clientFor,
  deleteCluster,
  eventually,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  restartBackend,
  RETAIL,
  startTemplate,
  uniqueName,
  waitForPhase,
  waitForTask,
} from '../harness';
import { Kinds } from '../support/backendInternals';
import { routeToWeb } from '../support/httpRoute';
import { podSpec, workload, type Written } from '../support/manifests';
import { processesOf, usageOf } from '../support/podProcesses';
import { removePools, waitForMembers } from '../support/pools';
import { expectCompleted, PREVIEW } from '../templates/templates';
import { hostApi } from './hostApi';
import { median, printTable, ratio, RUNS, summarize, timed } from './report';
import {
  APP_MANIFESTS,
  APP_OBJECTS,
  container,
  MILESTONES,
  QUICK_POLL,
  timeApp,
  type Timeline,
} from './sampleApp';

const TIMEOUT_MS = RUNS * 15 * 60_000;
const SHARED = { workers: { shared: true } };
// So that no run pays for what the host's controllers do about the one before it.
const PAUSE_MS = 5_000;
const PODS = 100;
// V8 hands memory back only after it has been idle for a while.
const SETTLE_MS = 60_000;
const SAMPLES = 6;
// The kubelet measures a container every 10 to 20 s.
const SAMPLE_MS = 10_000;

const retail = clientFor('retail-member');
const host = hostApi();

/** Does the work in a new namespace of the host that is ready for pods, and removes it. */
async function onHost<Result>(
  work: (namespace: string) => Promise<Result>,
): Promise<Result> {
  const name = uniqueName('direct');
  await hostKubectl(['create', '--filename=-'], {
    input: {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name, labels: routedNamespaceLabels },
    },
  });
  try {
    await sleep(PAUSE_MS);
    return await work(name);
  } finally {
    await hostKubectl(['delete', 'namespace', name], { timeoutMs: 600_000 });
  }
}

function createOnHost(namespace: string, written: Written): Promise<unknown> {
  const { apiVersion, kind, metadata, ...body } = written;
  const plural = `${kind.toLowerCase()}s`;
  return host.create({
    type: { apiVersion, kind, plural },
    metadata: { name: metadata.name, namespace },
    body,
  });
}

function deployDirectly(): Promise<Timeline> {
  return onHost(namespace =>
    timeApp(async mark => {
      const { route, url } = routeToWeb(namespace);
      await Promise.all(
        [...APP_OBJECTS, route].map(each => createOnHost(namespace, each)),
      );
      mark('applied');
      return url;
    }),
  );
}

async function createShared(name: string): Promise<void> {
  await retail.createCluster({ name, owner: RETAIL, ...SHARED });
  await waitForPhase(name, 'Ready', QUICK_POLL);
}

function urlOf(name: string): Promise<string> {
  return eventually(
    async () => (await retail.listUrls(name)).items[0].url,
    QUICK_POLL,
  );
}

function deployByApi(name: string): Promise<Timeline> {
  return timeApp(async mark => {
    await createShared(name);
    mark('ready');
    await retail.applyManifests(name, { content: APP_MANIFESTS });
    mark('applied');
    return urlOf(name).finally(() => mark('url'));
  });
}

async function deployByTemplate(name: string): Promise<Timeline> {
  let task: Promise<void> | undefined;
  const timeline = await timeApp(async mark => {
    const id = await startTemplate(
      'retail-member',
      PREVIEW,
      { name, owner: RETAIL },
      { manifests: APP_MANIFESTS },
    );
    task = waitForTask(id).then(ended => {
      mark('task');
      expectCompleted(ended);
    });
    const url = urlOf(name);
    return Promise.race([url, task.then(() => url)]).finally(() => mark('url'));
  });
  await task;
  return timeline;
}

/** `members` is the size of the pool, from which the cluster must come if there is one. */
async function inNewCluster(
  members: number,
  deploy: (name: string) => Promise<Timeline>,
): Promise<Timeline> {
  const [member] = await waitForMembers(members);
  await sleep(PAUSE_MS);
  const name = uniqueName('shared');
  const timeline = await deploy(name);
  if (member) {
    expect((await retail.getCluster(name)).id).toBe(member.status?.id);
  }
  await deleteCluster(name);
  await waitForMembers(members);
  return timeline;
}

/** Runs the baseline and each way in turn until the app answers, and prints when each reached each milestone. */
async function expectAnswers(
  title: string,
  ways: Record<string, () => Promise<Timeline>>,
): Promise<void> {
  const all = Object.entries({ 'On the host': deployDirectly, ...ways });
  const runs = all.map((): Timeline[] => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [index, [, way]] of all.entries()) {
      runs[index].push(await way());
    }
  }
  const timesOf = (milestone: string): number[][] =>
    runs.map(each =>
      each.flatMap(timeline => timeline[milestone as keyof Timeline] ?? []),
    );
  const [direct, ...ours] = timesOf('answer').map(median);
  printTable(`${title}: median (p95) of ${RUNS} runs`, [
    ['From the first request until', ...all.map(([way]) => way)],
    ...Object.entries(MILESTONES).map(([milestone, label]) => [
      label,
      ...timesOf(milestone).map(ms => (ms.length ? summarize(ms, 's') : '')),
    ]),
    [
      'First answer, later by',
      '',
      ...ours.map(ms => `${((ms - direct) / 1000).toFixed(2)} s`),
    ],
  ]);
}

describe('with a pool', () => {
  beforeAll(async () => {
    const pools = [{ size: 1, ...SHARED }];
    await restartBackend({ config: { edgeCluster: { pools } } });
    await waitForMembers(1);
  });
  afterAll(removePools);

  it(
    'a preview',
    () =>
      expectAnswers('A preview from a pool (target: at most 2 s later)', {
        'REST API': () => inNewCluster(1, deployByApi),
        Template: () => inNewCluster(1, deployByTemplate),
      }),
    TIMEOUT_MS,
  );
});

it(
  'a preview without a pool',
  () =>
    expectAnswers('A preview without a pool', {
      'REST API': () => inNewCluster(0, deployByApi),
    }),
  TIMEOUT_MS,
);

/** Until the Deployment's own cluster reports every pod as ready. */
async function timePods(kubectl: Kubectl, namespace: string): Promise<number> {
  const pod = podSpec(container('idle', 'exec sleep 3600'));
  const input = workload('Deployment', 'many', pod, { replicas: PODS });
  const scope = `--namespace=${namespace}`;
  // This also fills kubectl's cache of the API's resources.
  await kubectl([scope, 'get', 'deployments']);
  return timed(async () => {
    await kubectl([scope, 'create', '--filename=-'], { input });
    await kubectl(
      [
        ...[scope, 'wait', 'deployment/many', '--timeout=590s'],
        `--for=jsonpath={.status.readyReplicas}=${PODS}`,
      ],
      { timeoutMs: 600_000 },
    );
  });
}

it(
  `${PODS} pods`,
  async () => {
    const [direct, shared]: number[][] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      direct.push(await onHost(namespace => timePods(hostKubectl, namespace)));
      const name = uniqueName('shared');
      await createShared(name);
      await sleep(PAUSE_MS);
      shared.push(await timePods(await kubectlFor(name), 'default'));
      const { status } = await retail.getCluster(name);
      const running = await host.list(Kinds.Pod, {
        namespace: `${status.namespace}-pods`,
      });
      expect(running.length).toBeGreaterThanOrEqual(PODS);
      await deleteCluster(name);
    }
    printTable(`${PODS} pods (target: 1.25×): median (p95) of ${RUNS} runs`, [
      ['Where', 'All ready after', 'Ratio'],
      ['On the host', summarize(direct, 's'), ''],
      ['On shared nodes', summarize(shared, 's'), ratio(shared, direct)],
    ]);
  },
  TIMEOUT_MS,
);

interface NodeSummary {
  pods: Array<{
    podRef: { uid: string };
    containers: Array<{ memory: { workingSetBytes: number } }>;
  }>;
}

/** What `kubectl top` would show for the pod's one container. */
async function workingSetMib({ metadata, spec }: V1Pod): Promise<number> {
  const { pods } = await host.json<NodeSummary>({
    path: `/api/v1/nodes/${spec?.nodeName}/proxy/stats/summary`,
  });
  const [{ containers }] = pods.filter(
    ({ podRef }) => podRef.uid === metadata?.uid,
  );
  return containers[0].memory.workingSetBytes / 2 ** 20;
}

it(
  'an idle syncer',
  async () => {
    const name = uniqueName('shared');
    await deployByApi(name);
    await sleep(SETTLE_MS);
    const { status } = await retail.getCluster(name);
    const pod = await hostKubectl.json<V1Pod>([
      ...['get', 'pod/syncer-0', `--namespace=${status.namespace}`],
    ]);
    const pids = processesOf(pod);
    expect(pids).toHaveLength(1);
    const [resident, anonymous, workingSet]: number[][] = [[], [], []];
    for (let sample = 0; sample < SAMPLES; sample++) {
      await sleep(SAMPLE_MS);
      const { residentMib, anonymousMib } = usageOf(pids);
      resident.push(residentMib);
      anonymous.push(anonymousMib);
      workingSet.push(await workingSetMib(pod));
    }
    const row = (title: string, samples: number[]): string[] => [
      title,
      `${median(samples).toFixed(1)} MiB`,
    ];
    printTable(
      `An idle syncer with a preview (target: 60 MiB): median of ${SAMPLES} samples`,
      [
        ['Measure', 'Memory'],
        row("The process's RSS", resident),
        row('Of that, anonymous', anonymous),
        row("The container's working set", workingSet),
      ],
    );
    await deleteCluster(name);
  },
  TIMEOUT_MS,
);
