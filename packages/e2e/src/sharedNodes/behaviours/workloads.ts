import type { V1Container } from '@kubernetes/client-node';
import {
  IDLE,
  WEB_PORT,
  container,
  manifest,
  mounting,
  pod,
  serve,
  service,
  template,
  workload,
} from '../objects';
import { settled, type Tenant } from '../Tenant';
import type { Behaviour } from './Behaviour';

const STATUS = '.status.containerStatuses[0]';
const ONCE = { restartPolicy: 'Never' };
const SCRATCH = mounting({ scratch: { emptyDir: {} } });
const withScratch = (name: string, script: string): V1Container => ({
  ...container(name, script),
  ...SCRATCH.main,
});

function job(name: string, script: string, spec: object): object {
  return manifest('batch/v1', 'Job', name, {
    spec: { template: template(name, script, ONCE), ...spec },
  });
}

function podsOf(tenant: Tenant, app: string, path: string): Promise<string> {
  return tenant.kubectl([
    ...['get', 'pods', `--selector=app=${app}`],
    `--output=jsonpath={.items[*]${path}}`,
  ]);
}

export const workloads: Behaviour[] = [
  {
    title: 'A Deployment rolls out a new version behind its Service',
    given: [service('shop'), workload('Deployment', 'shop', serve('one'))],
    async observe(tenant) {
      await tenant.rolledOut('deployment', 'shop');
      const before = await tenant.reach('client', 'shop');
      await tenant.apply(workload('Deployment', 'shop', serve('two')));
      await tenant.rolledOut('deployment', 'shop');
      return {
        before,
        after: await settled(() => tenant.fetch('client', 'shop'), 'two'),
        pods: await settled(
          () => podsOf(tenant, 'shop', '.status.phase'),
          'Running',
        ),
      };
    },
    expected: { before: 'one', after: 'two', pods: 'Running' },
  },
  {
    title: "A StatefulSet's pods keep their names, in DNS and as hostnames",
    given: [
      service('db', { clusterIP: 'None' }),
      workload(
        'StatefulSet',
        'db',
        serve('$(hostname) $(hostname -f)'),
        {},
        { replicas: 2, serviceName: 'db' },
      ),
    ],
    async observe(tenant) {
      const pageOf = (name: string): Promise<string> =>
        tenant.reach('client', `${name}.db:${WEB_PORT}`);
      await tenant.rolledOut('statefulset', 'db');
      await tenant.delete('pod', 'db-1');
      return [await pageOf('db-0'), await pageOf('db-1')];
    },
    expected: [
      'db-0 db-0.db.default.svc.cluster.local',
      'db-1 db-1.db.default.svc.cluster.local',
    ],
  },
  {
    title: 'An indexed Job completes, and gives each pod its index',
    given: [
      job('passing', 'echo index $JOB_COMPLETION_INDEX', {
        completionMode: 'Indexed',
        completions: 2,
        parallelism: 2,
      }),
    ],
    async observe(tenant) {
      await tenant.wait('job', 'passing', 'condition=Complete');
      const logs = await tenant.kubectl(['logs', '--selector=app=passing']);
      return logs.trim().split('\n').sort();
    },
    expected: ['index 0', 'index 1'],
  },
  {
    title: "A Job fails with its pod's exit code and termination message",
    given: [
      job('failing', 'printf "no luck" > /dev/termination-log; exit 7', {
        backoffLimit: 0,
      }),
    ],
    async observe(tenant) {
      await tenant.wait('job', 'failing', 'condition=Failed');
      const ending = `${STATUS}.state.terminated['exitCode','reason','message']`;
      return [
        await podsOf(tenant, 'failing', '.status.phase'),
        await podsOf(tenant, 'failing', ending),
      ];
    },
    expected: ['Failed', '7 Error no luck'],
  },
  {
    title: 'A DaemonSet runs one pod for each Node',
    given: [workload('DaemonSet', 'agent', IDLE)],
    async observe(tenant) {
      await tenant.wait('ds', 'agent', 'jsonpath={.status.numberReady}=1');
      const nodes = await tenant.kubectl(['get', 'nodes', '--output=name']);
      const node = await podsOf(tenant, 'agent', '.spec.nodeName');
      return { isOnEachNode: nodes.trim() === `node/${node}` };
    },
    expected: { isOnEachNode: true },
  },
  {
    title: 'Init containers run in order, and a sidecar ends with its pod',
    given: [
      pod(
        'staged',
        `cat /mnt/scratch/order; wget -qO- http://127.0.0.1:${WEB_PORT}`,
        {
          ...ONCE,
          ...SCRATCH,
          initContainers: [
            withScratch('first', 'echo first >> /mnt/scratch/order'),
            withScratch('second', 'echo second >> /mnt/scratch/order'),
            {
              ...container('sidecar', serve('sidecar')),
              restartPolicy: 'Always',
              startupProbe: {
                tcpSocket: { port: WEB_PORT },
                periodSeconds: 1,
                failureThreshold: 60,
              },
            },
          ],
        },
      ),
    ],
    observe: async tenant => [
      await tenant.outputOf('staged'),
      await tenant.get(
        'pod',
        'staged',
        '{.status.initContainerStatuses[*].name}',
      ),
    ],
    expected: ['first\nsecond\nsidecar', 'first second sidecar'],
  },
  {
    title: 'A pod gets traffic only once its readiness probe passes',
    given: [
      service('shy'),
      pod('shy', serve('shy'), {
        main: {
          readinessProbe: {
            httpGet: { port: WEB_PORT, path: '/ready' },
            periodSeconds: 1,
          },
        },
      }),
    ],
    async observe(tenant) {
      const event = await settled(
        () => tenant.events('shy', 'Unhealthy'),
        /404/,
      );
      await tenant.wait('pod', 'shy', 'jsonpath={.status.phase}=Running');
      const before = await tenant.fetch('client', 'shy');
      await tenant.sh('shy', 'touch /tmp/www/ready');
      return { event, before, after: await tenant.reach('client', 'shy') };
    },
    expected: {
      event: expect.stringContaining('statuscode: 404'),
      before: 'no answer',
      after: 'shy',
    },
  },
  {
    title: 'A readiness gate holds a pod back until its condition is set',
    given: [
      pod('gated', IDLE, {
        readinessGates: [{ conditionType: 'example.com/open' }],
      }),
    ],
    async observe(tenant) {
      const isReady = (): Promise<string> =>
        tenant.get(
          'pod',
          'gated',
          '{.status.conditions[?(@.type=="Ready")].status}',
        );
      await tenant.wait('pod', 'gated', 'condition=ContainersReady');
      const before = await isReady();
      const conditions = [{ type: 'example.com/open', status: 'True' }];
      await tenant.kubectl([
        ...['patch', 'pod/gated', '--subresource=status'],
        `--patch=${JSON.stringify({ status: { conditions } })}`,
      ]);
      return [before, await settled(isReady, 'True')];
    },
    expected: ['False', 'True'],
  },
  {
    title:
      'A failed liveness probe restarts a container, and keeps its emptyDir and last log',
    given: [
      pod(
        'sickly',
        `echo >> /mnt/scratch/runs; echo run $(wc -l < /mnt/scratch/runs); ${IDLE}`,
        mounting(
          { scratch: { emptyDir: {} } },
          {
            livenessProbe: {
              exec: { command: ['test', '!', '-e', '/tmp/sick'] },
              periodSeconds: 2,
              timeoutSeconds: 30,
              failureThreshold: 1,
            },
          },
        ),
      ),
    ],
    async observe(tenant) {
      await tenant.ready('sickly');
      await tenant.sh('sickly', 'touch /tmp/sick');
      await tenant.wait('pod', 'sickly', `jsonpath={${STATUS}.restartCount}=1`);
      return {
        log: await settled(() => tenant.logs('sickly'), 'run 2'),
        previous: await tenant.logs('sickly', '--previous'),
      };
    },
    expected: { log: 'run 2', previous: 'run 1' },
  },
  {
    title: 'A deleted pod runs preStop, gets SIGTERM, and stays until it ends',
    given: [
      pod(
        'polite',
        'trap "cat /tmp/hook; echo TERM" TERM; echo up; until [ -e /tmp/go ]; do sleep 0.5; done',
        {
          terminationGracePeriodSeconds: 300,
          main: {
            lifecycle: {
              preStop: {
                exec: { command: ['sh', '-c', 'echo preStop > /tmp/hook'] },
              },
            },
          },
        },
      ),
    ],
    async observe(tenant) {
      await tenant.ready('polite');
      await tenant.kubectl(['delete', 'pod/polite', '--wait=false']);
      const log = await settled(() => tenant.logs('polite'), /TERM/);
      // The container may end before the command's answer is out.
      await tenant.sh('polite', 'touch /tmp/go').catch(String);
      await tenant.wait('pod', 'polite', 'delete');
      return log;
    },
    expected: 'up\npreStop\nTERM',
  },
  {
    title:
      "A failed pull shows in the pod's status and Events, until its image is changed",
    given: [pod('typo', IDLE, { main: { image: 'sandbox.invalid/absent:1' } })],
    async observe(tenant) {
      const reason = await settled(
        () => tenant.get('pod', 'typo', `{${STATUS}.state.waiting.reason}`),
        /Pull/,
      );
      const event = await settled(
        () => tenant.events('typo', 'Failed'),
        /pull/,
      );
      await tenant.apply(pod('typo', IDLE));
      await tenant.ready('typo');
      return { reason, event };
    },
    expected: {
      reason: expect.stringMatching(/^(ErrImagePull|ImagePullBackOff)$/),
      event: expect.stringContaining(
        'Failed to pull image "sandbox.invalid/absent:1"',
      ),
    },
  },
];
