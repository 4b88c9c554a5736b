import type {
  Cluster,
  ClusterPatch,
  DistributionName,
  Phase,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  eventually,
  hostKubectl,
  type Kubectl,
  waitForPhase,
} from '../harness';

export interface HostPod {
  name: string;
  uid: string;
  ip?: string;
  isReady: boolean;
}

interface PodList {
  items: Array<{
    metadata: { name: string; uid: string; deletionTimestamp?: string };
    status: {
      podIP?: string;
      conditions?: Array<{ type: string; status: string }>;
    };
  }>;
}

/** The versions on offer, newest first. */
export async function versionsOf(
  distribution: DistributionName,
): Promise<string[]> {
  return (await admin.getOptions()).versions
    .filter(offered => offered.distribution === distribution)
    .map(({ version }) => version);
}

/** One cluster's parts, as an admin of the host sees them. */
export class ControlPlane {
  readonly name: string;
  readonly namespace: string;

  constructor({ name, status }: Cluster) {
    this.name = name;
    this.namespace = status.namespace;
  }

  kubectl(...[args, options]: Parameters<Kubectl>): Promise<string> {
    return hostKubectl([`--namespace=${this.namespace}`, ...args], options);
  }

  async json<Result>(...args: string[]): Promise<Result> {
    return JSON.parse(await this.kubectl(['get', ...args, '--output=json']));
  }

  async names(resource: string): Promise<string[]> {
    const list = await this.kubectl(['get', resource, '--output=name']);
    return list.match(/(?<=\/).+/g) ?? [];
  }

  /** Changes the cluster, and waits for it to settle. */
  async change(patch: ClusterPatch, phase: Phase = 'Ready'): Promise<Cluster> {
    await admin.updateCluster(this.name, patch);
    return waitForPhase(this.name, phase);
  }

  async pods(component: string = ''): Promise<HostPod[]> {
    const { items } = await this.json<PodList>('pods');
    return items
      .filter(({ metadata }) => metadata.name.startsWith(component))
      .map(({ metadata: { name, uid, deletionTimestamp }, status }) => ({
        name,
        uid,
        ip: status.podIP,
        isReady:
          !deletionTimestamp &&
          Boolean(
            status.conditions?.some(
              condition =>
                condition.type === 'Ready' && condition.status === 'True',
            ),
          ),
      }));
  }

  /** How often the containers of these pods, or of all, have started again. */
  async restarts(...names: string[]): Promise<number> {
    const counts = await this.kubectl([
      'get',
      'pods',
      ...names,
      '--output=jsonpath={..restartCount}',
    ]);
    return counts.split(' ').reduce((sum, count) => sum + Number(count), 0);
  }

  /** Gives them no time to shut down. */
  async kill(...names: string[]): Promise<void> {
    await this.kubectl([
      ...['delete', 'pods', ...names],
      ...['--grace-period=0', '--force'],
    ]);
  }

  /** Waits until new pods have taken these pods' places, and the cluster is Ready. */
  async waitForSuccessors(pods: HostPod[]): Promise<void> {
    await eventually(
      async () => {
        const now = await this.pods();
        for (const { name, uid } of pods) {
          const pod = now.find(each => each.name === name);
          if (!pod?.isReady || pod.uid === uid) {
            const { message } = (await admin.getCluster(this.name)).status;
            throw new Error(`${name} has no ready successor: ${message}`);
          }
        }
      },
      { timeoutMs: 240_000, intervalMs: 1_000 },
    );
    await waitForPhase(this.name, 'Ready');
  }

  async loseVolume(pod: string): Promise<void> {
    await this.kubectl(['delete', `pvc/data-${pod}`, '--wait=false']);
    await this.kubectl(['delete', `pod/${pod}`, '--grace-period=1']);
  }

  /** The real etcdctl, in a member's pod. */
  etcdctl(args: string[], ordinal: number = 0): Promise<string> {
    const files = '/etc/edge-cluster';
    return this.kubectl([
      ...['exec', `datastore-${ordinal}`, '--', 'etcdctl'],
      ...['--endpoints=https://localhost:2379', `--cacert=${files}/ca.crt`],
      ...[`--cert=${files}/member.crt`, `--key=${files}/member.key`],
      ...['--command-timeout=60s', ...args],
    ]);
  }

  async memberStatus(
    ordinal: number = 0,
  ): Promise<{ fileBytes: number; revision: number; isLeader: boolean }> {
    const text = await this.etcdctl(
      ['endpoint', 'status', '--write-out=json'],
      ordinal,
    );
    const { dbSize, header, leader } = JSON.parse(text)[0].Status;
    return {
      fileBytes: dbSize,
      revision: header.revision,
      isLeader: leader === header.member_id,
    };
  }

  /** In place of the API server's own compaction, which comes every five minutes. */
  async compact(): Promise<void> {
    const { revision } = await this.memberStatus();
    await this.etcdctl(['compact', '--physical', `${revision}`]).catch(
      (error: Error) => {
        if (!error.message.includes('has been compacted')) {
          throw error;
        }
      },
    );
  }

  /** By name. Ids are read as text, since they do not fit a number. */
  async members(): Promise<
    Array<{ id: string; name: string; isLearner: boolean }>
  > {
    const lines = (await this.etcdctl(['member', 'list'])).trim().split('\n');
    return lines
      .map(line => line.split(', '))
      .map(([id, , name, , , isLearner]) => ({
        id,
        name,
        isLearner: isLearner === 'true',
      }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Looks at the pods again and again while `work` runs, and gives all that it saw. */
  async watchPods(work: () => Promise<unknown>): Promise<HostPod[][]> {
    const seen: HostPod[][] = [];
    const state = { isDone: false };
    const working = work().finally(() => {
      state.isDone = true;
    });
    const watching = async (): Promise<void> => {
      while (!state.isDone) {
        seen.push(await this.pods());
        await new Promise(resolve => setTimeout(resolve, 500));
      }
    };
    await Promise.all([working, watching()]);
    return seen;
  }
}
