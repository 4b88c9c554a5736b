import { loopbackTenants } from '../../../__testUtils__/LoopbackTenant';
import { Kinds } from '../../../kube/objects';
import { readStates } from './Readiness';

// These are histories of a cluster that take a real kubelet minutes to make. templates/pushes runs the common ones on one.

const tenantThat = loopbackTenants();
const NOW = Date.now();
beforeEach(() => jest.spyOn(Date, 'now').mockReturnValue(NOW));
afterEach(() => jest.restoreAllMocks());

const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();
const condition = (type: string, seconds: number, status = 'True') => ({
  type,
  status,
  lastTransitionTime: ago(seconds),
});
const applied = (seconds: number) => [{ time: ago(seconds) }];
const crashedAt = (seconds: number) => ({
  restartCount: 3,
  state: { waiting: { reason: 'CrashLoopBackOff' } },
  lastState: { terminated: { exitCode: 1, startedAt: ago(seconds) } },
});
const CREATING = { state: { waiting: { reason: 'ContainerCreating' } } };
const noSecretAt = (seconds: number) => ({
  involvedObject: { uid: 'pod' },
  reason: 'FailedMount',
  message: 'MountVolume.SetUp failed: secret "tls" not found',
  lastTimestamp: ago(seconds),
});
const OVERDUE = {
  ...condition('Progressing', 100, 'False'),
  reason: 'ProgressDeadlineExceeded',
};

interface History {
  container: object;
  warning?: object;
  conditions?: object[];
  /** Each in seconds before now. The Deployment was applied 900 ago. */
  configChanged?: number;
  jobCompleted?: number;
  podReady?: number;
  /** When the API server got the pod's status. By default, at once. */
  reported?: number;
  /** Laid over the pod's status, but not over the Deployment's count. */
  podStatus?: object;
}

/** The state of a Deployment beside a ConfigMap, and a Job that has been cleaned up. */
async function stateAfter(history: History) {
  const { configChanged = 900, jobCompleted = 800, podReady } = history;
  const { reported = podReady ?? 900 } = history;
  const owned = (uid: string, owner: string) => ({
    metadata: {
      name: uid,
      uid,
      ownerReferences: [{ uid: owner }],
      managedFields: [
        { time: ago(0) },
        { time: ago(reported), subresource: 'status' },
      ],
    },
  });
  const up = podReady === undefined ? 0 : 1;
  const answers: Record<string, object> = {
    'deployments/app': {
      metadata: { uid: 'app', generation: 1, managedFields: applied(900) },
      spec: { replicas: 1, template: { spec: { containers: [{}] } } },
      status: {
        observedGeneration: 1,
        updatedReplicas: 1,
        availableReplicas: up,
        conditions: history.conditions,
      },
    },
    'configmaps/app': { metadata: { managedFields: applied(configChanged) } },
    replicasets: { items: [owned('set', 'app')] },
    pods: {
      items: [
        {
          ...owned('pod', 'set'),
          status: {
            conditions: [
              condition('PodScheduled', 900),
              condition('Ready', podReady ?? 900, up ? 'True' : 'False'),
            ],
            containerStatuses: [{ name: 'main', ...history.container }],
            ...history.podStatus,
          },
        },
      ],
    },
    events: {
      items: [
        history.warning,
        {
          metadata: { name: 'app.1' },
          involvedObject: { uid: 'job' },
          reason: 'Completed',
          lastTimestamp: ago(jobCompleted),
        },
      ],
    },
  };
  const { client } = await tenantThat((url, response) => {
    const answer = answers[url.pathname.split('shop/')[1]];
    response.statusCode = answer ? 200 : 404;
    return answer ?? {};
  });
  const [{ state }] = await readStates(
    client,
    [Kinds.Deployment, Kinds.ConfigMap, Kinds.Job].map(type => ({
      type,
      metadata: { name: 'app', namespace: 'shop' },
    })),
  );
  return state;
}

it.each<[string, string, History]>([
  ['Failed', 'a crash loop', { container: crashedAt(30) }],
  [
    'Pending',
    'a crash before its migration ended',
    { container: crashedAt(30), jobCompleted: 20 },
  ],
  [
    'Pending',
    'a crash before its config was mended',
    { container: crashedAt(30), configChanged: 5 },
  ],
  [
    'Failed',
    'a missing Secret',
    { container: CREATING, warning: noSecretAt(30) },
  ],
  [
    'Pending',
    'a Secret that a Job has made since',
    { container: CREATING, warning: noSecretAt(30), jobCompleted: 20 },
  ],
  [
    'Failed',
    'a missed deadline',
    { container: CREATING, conditions: [OVERDUE] },
  ],
  [
    'Pending',
    'a deadline that it missed before its config was mended',
    { container: crashedAt(30), conditions: [OVERDUE], configChanged: 5 },
  ],
  ['Pending', 'a start without a probe', { container: {}, podReady: 0 }],
  ['Ready', 'a few seconds more', { container: {}, podReady: 4 }],
  [
    'Pending',
    'as long since a restart',
    { container: { restartCount: 2 }, podReady: 4 },
  ],
  [
    'Pending',
    'a crash that its controller has not counted',
    {
      container: {},
      podReady: 20,
      podStatus: { conditions: [condition('Ready', 19, 'False')] },
    },
  ],
  [
    'Ready',
    'an eviction that left a failed pod behind',
    {
      container: {},
      podReady: 20,
      podStatus: { phase: 'Failed', conditions: [] },
    },
  ],
  [
    'Ready',
    'a start that its node gave no time',
    {
      container: {},
      podReady: 4,
      podStatus: { conditions: [{ type: 'Ready', status: 'True' }] },
    },
  ],
  [
    'Pending',
    'a start that a busy node reported late',
    { container: {}, podReady: 10, reported: 7 },
  ],
  [
    'Ready',
    'time for a crash to be reported as late',
    { container: {}, podReady: 13, reported: 10 },
  ],
  [
    'Pending',
    'a start on a node whose clock is ahead',
    { container: {}, podReady: -3600, reported: 0 },
  ],
  [
    'Ready',
    'a few seconds more on that node',
    { container: {}, podReady: -3600, reported: 4 },
  ],
  [
    'Pending',
    'a start on a node whose clock is behind',
    { container: {}, podReady: 3600, reported: 0 },
  ],
  [
    'Ready',
    'a few seconds more on this node',
    { container: {}, podReady: 3600, reported: 4 },
  ],
])('gives %s after %s', async (state, _what, history) => {
  expect(await stateAfter(history)).toBe(state);
});
