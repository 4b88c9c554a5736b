import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { DevEnv } from '../stack/devEnv.ts';
import { ADMINS } from '../stack/generateConfig.ts';
import { hostKubectl, type HostKubectl } from '../stack/hostKubectl.ts';
import type { StackState } from '../stack/StackState.ts';
import { writePrivate } from '../system/files.ts';
import { callBackstage, poll } from './callBackstage.ts';

interface TaskEvent {
  type: string;
  body: { error?: { message: string } };
}

interface Page {
  items: Array<{ name: string }>;
}

/** A web server behind a Service, and a pod that fetches from it by name onto a volume. The pod tries its lookup once. */
function workload(image: string): object {
  const pod = (
    name: string,
    script: string,
    more: object = {},
    mounts?: object[],
  ): object => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { app: name } },
    spec: {
      restartPolicy: 'Never',
      containers: [
        { name, image, command: ['sh', '-ec', script], volumeMounts: mounts },
      ],
      ...more,
    },
  });
  const fetchPage =
    'nslookup -type=a web.default.svc.cluster.local.; until timeout 3 wget -qO /data/page http://web; do sleep 0.5; done; grep -x hello /data/page';
  const items = [
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web' },
      spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data' },
      spec: {
        accessModes: ['ReadWriteOnce'],
        resources: { requests: { storage: '10Mi' } },
      },
    },
    pod(
      'web',
      'mkdir /www; echo hello > /www/index.html; exec httpd -f -h /www',
    ),
    pod(
      'client',
      fetchPage,
      {
        volumes: [
          { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
        ],
      },
      [{ name: 'data', mountPath: '/data' }],
    ),
  ];
  return { apiVersion: 'v1', kind: 'List', items };
}

/** The main job on one new cluster. Each stage needs the ones before it, and throws if it fails. */
export class ClusterTrial {
  readonly name = `try-${randomBytes(3).toString('hex')}`;
  readonly #env: DevEnv;
  readonly #dir: string;
  readonly #kubectl: HostKubectl;

  constructor(env: DevEnv, state: StackState) {
    this.#env = env;
    this.#dir = join(state.dir, 'run', this.name);
    this.#kubectl = hostKubectl(
      { kubeconfig: join(this.#dir, 'kubeconfig'), binDir: env.binDir },
      state,
    );
  }

  async runTemplate(distribution: string): Promise<void> {
    const tasks = '/scaffolder/v2/tasks';
    const { id } = await callBackstage<{ id: string }>(
      this.#env,
      'POST',
      tasks,
      {
        templateRef: 'template:default/edge-cluster-create',
        values: {
          name: this.name,
          owner: ADMINS,
          distribution,
          workers: { shared: false },
        },
      },
    );
    const { body } = await poll('the template', 20, async () =>
      (
        await callBackstage<TaskEvent[]>(
          this.#env,
          'GET',
          `${tasks}/${id}/events`,
        )
      ).find(({ type }) => type === 'completion'),
    );
    if (body.error) {
      throw new Error(body.error.message);
    }
  }

  async useKubeconfig(): Promise<void> {
    const { kubeconfig } = await this.#call<{ kubeconfig: string }>(
      'POST',
      '/kubeconfigs',
      {},
    );
    writePrivate(join(this.#dir, 'kubeconfig'), kubeconfig);
    const file = join(this.#dir, 'workload.json');
    writePrivate(file, JSON.stringify(workload(this.#env.workloadImage)));
    await this.#kubectl('create', `--filename=${file}`);
  }

  async awaitPod(): Promise<void> {
    const phase = await poll(
      'the pod to end',
      3,
      async () =>
        /Succeeded|Failed/.exec(
          await this.#kubectl(
            'get',
            'pod/client',
            '--output=jsonpath={.status.phase}',
          ),
        )?.[0],
    ).catch(async error => {
      const events = await this.#kubectl('events', '--types=Warning');
      throw new Error(`${error.message}.\n${events}`, { cause: error });
    });
    if (phase === 'Failed') {
      throw new Error(await this.#kubectl('logs', 'client'));
    }
  }

  async readTabs(): Promise<void> {
    const wanted = { nodes: 'worker-0', pods: 'client', services: 'web' };
    for (const [tab, row] of Object.entries(wanted)) {
      await poll(`${row} among the ${tab}`, 1, async () =>
        (
          await this.#call<Page>('GET', `/${tab}`)
        ).items.find(({ name }) => name === row),
      );
    }
    const log = await this.#kubectl('logs', 'client');
    if (!log.includes('hello')) {
      throw new Error(`The pod's log lacks the page: ${log}`);
    }
  }

  /** A cluster that was never made counts as deleted. */
  async delete(): Promise<void> {
    rmSync(this.#dir, { recursive: true, force: true });
    const isGone = async (): Promise<true | undefined> => {
      const path = `/edge-cluster/v1/clusters?q=${this.name}`;
      return (
        (await callBackstage<Page>(this.#env, 'GET', path)).items.length ===
          0 || undefined
      );
    };
    if (!(await isGone())) {
      await this.#call('DELETE', '');
      await poll('the cluster to go', 5, isGone);
    }
  }

  #call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return callBackstage(
      this.#env,
      method,
      `/edge-cluster/v1/clusters/${this.name}${path}`,
      body,
    );
  }
}
