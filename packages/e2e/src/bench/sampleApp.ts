import type { V1Pod } from '@kubernetes/client-node';
import { createInterface } from 'node:readline';
import { eventually, fetchUrl } from '../harness';
import {
  object,
  podSpec,
  textOf,
  workload,
  type Written,
} from '../support/manifests';
import { hostApi } from './hostApi';

const GREETING = 'hello';
const WAIT_MS = 10 * 60_000;

/** Twenty looks a second, since the target is a difference of two seconds. */
export const QUICK_POLL = { timeoutMs: WAIT_MS, intervalMs: 50 };

/** With resources of its own, a container is the same with and without a namespace's defaults. */
export function container(name: string, script: string): object {
  return {
    name,
    command: ['sh', '-c', script],
    resources: {
      requests: { cpu: '2m', memory: '8Mi' },
      limits: { cpu: '1', memory: '32Mi' },
    },
  };
}

function serving(dir: string): string {
  return `echo ${GREETING} >${dir}/index.html && exec httpd -f -p 8080 -h ${dir}`;
}

function service(app: string, fields: object = {}): Written {
  const ports = [{ port: 80, targetPort: 8080 }];
  return object('Service', app, {
    spec: { selector: { app }, ports, ...fields },
  });
}

const claim = {
  metadata: { name: 'data' },
  spec: {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Mi' } },
  },
};

const database = podSpec({
  ...container('database', serving('/data')),
  volumeMounts: [{ name: 'data', mountPath: '/data' }],
});

const migration = podSpec(container('migrate', 'echo migrated'), {
  restartPolicy: 'Never',
});

/** A preview's usual parts, but for the way in. */
export const APP_OBJECTS = [
  service('web'),
  service('database', { clusterIP: 'None' }),
  workload('Deployment', 'web', podSpec(container('web', serving('/tmp')))),
  workload('StatefulSet', 'database', database, {
    serviceName: 'database',
    volumeClaimTemplates: [claim],
  }),
  object('Job', 'migrate', { spec: { template: { spec: migration } } }),
];

export const APP_MANIFESTS = textOf(
  ...APP_OBJECTS,
  object('Ingress', 'web', {
    spec: {
      rules: [
        {
          http: {
            paths: [
              {
                path: '/',
                pathType: 'Prefix',
                backend: { service: { name: 'web', port: { number: 80 } } },
              },
            ],
          },
        },
      ],
    },
  }),
);

export const MILESTONES = {
  ready: 'Cluster Ready',
  applied: 'Applied',
  web: 'Web pod running',
  url: 'URL known',
  answer: 'First answer',
  pods: 'All pods up',
  task: 'Task ended',
};
type Milestone = keyof typeof MILESTONES;

/** Milliseconds from the first request. */
export type Timeline = Partial<Record<Milestone, number>>;

/** Makes its first request at once, and gives the app's URL. */
export type Deploy = (mark: (milestone: Milestone) => void) => Promise<string>;

/** Times one deployment of the app. */
export async function timeApp(deploy: Deploy): Promise<Timeline> {
  const signal = AbortSignal.timeout(WAIT_MS);
  const pods = await hostApi().open(
    { path: '/api/v1/pods', query: { watch: 'true' } },
    signal,
  );
  const timeline: Timeline = {};
  const startedAt = performance.now();
  const mark = (milestone: Milestone): void => {
    timeline[milestone] ??= performance.now() - startedAt;
  };

  const untilPodsAreUp = async (): Promise<void> => {
    const awaited = new Set(['web', 'database', 'migrate']);
    for await (const line of createInterface({ input: pods, signal })) {
      const event: { type: string; object: V1Pod } = JSON.parse(line);
      const { spec, status } = event.object;
      const name = String(spec?.containers[0].name);
      const goal = name === 'migrate' ? 'Succeeded' : 'Running';
      // The watch begins with the pods that were there before.
      if (event.type === 'MODIFIED' && status?.phase === goal) {
        awaited.delete(name);
      }
      if (!awaited.has('web')) {
        mark('web');
      }
      if (awaited.size === 0) {
        mark('pods');
        return;
      }
    }
    throw new Error(`These pods did not come up: ${[...awaited]}`);
  };
  const untilAnswer = async (): Promise<void> => {
    const url = await deploy(mark);
    await eventually(
      async () =>
        expect(await fetchUrl(url, { timeoutMs: 500 })).toEqual({
          status: 200,
          body: `${GREETING}\n`,
        }),
      QUICK_POLL,
    );
    mark('answer');
  };
  await Promise.all([untilPodsAreUp(), untilAnswer()]).finally(() =>
    pods.destroy(),
  );
  return timeline;
}
