import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Cluster,
  ClusterPatch,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { chance, SEED } from '../faults/seed';
import {
  admin,
  createReadyCluster,
  eventually,
  kubectlFor,
  slowStoryOn,
  startDeleting,
} from '../harness';
import { isFullRun } from '../harness/env';
import { ControlPlane, versionsOf } from './ControlPlane';

const ROUNDS = isFullRun ? 8 : 1;
const CHANGES_IN_A_ROUND = 4;
const LONGEST_PAUSE_MS = 3_000;
const SETTLE_MS = 240_000;

function pick<Item>(topic: string, items: Item[]): Item {
  return items[Math.floor(chance(topic) * items.length)];
}

/** The changes that a cluster may take next. */
function validChanges(spec: Cluster, newest: string): ClusterPatch[] {
  const { distribution, exposure, servers, storage, workers } = spec;
  // Each of three k3s servers needs a load balancer of its own.
  const isTied = distribution === 'k3s';
  const changes: Array<ClusterPatch | false> = [
    { sleeping: !spec.sleeping },
    { workers: { count: workers.count ? 0 : 1 } },
    { workers: { count: workers.count === 2 ? 1 : 2 } },
    { storage: { size: `${parseInt(String(storage.size), 10) + 1}Gi` } },
    { profile: spec.profile === 'small' ? 'default' : 'small' },
    spec.version !== newest && { version: newest },
    (!isTied || exposure.type === 'LoadBalancer') && {
      servers: servers === 1 ? 3 : 1,
    },
    (!isTied || servers === 1) && {
      exposure: {
        type: exposure.type === 'NodePort' ? 'LoadBalancer' : 'NodePort',
      },
    },
  ];
  return changes.filter(change => change !== false);
}

describe.each(slowStoryOn('kubernetes'))(
  `a %s cluster under the changes of seed ${SEED}`,
  distribution => {
    let plane: ControlPlane;
    let cluster: Cluster;
    let newest: string;
    const history: ClusterPatch[] = [];

    async function change(patch: ClusterPatch): Promise<void> {
      history.push(patch);
      cluster = await admin.updateCluster(plane.name, patch, {
        acceptLoss: true,
      });
    }

    /** Waits until the status and the host show the last spec. */
    function expectSettled(): Promise<void> {
      const { sleeping, servers, workers, version, storage, exposure } =
        cluster;
      const places = (name: string, count: number = 0) =>
        Array.from({ length: count }, (_, ordinal) => `${name}-${ordinal}`);
      const members = places('datastore', servers);
      const nodes = places('worker', workers.count);
      const check = async () => {
        const { status } = await admin.getCluster(plane.name);
        if (status.phase !== (sleeping ? 'Sleeping' : 'Ready')) {
          throw new Error(`It is ${status.phase}: ${status.message}`);
        }
        expect(await plane.names('pods')).toEqual(
          sleeping ? [] : [...members, ...places('server', servers), ...nodes],
        );
        expect(await plane.json('service/api')).toMatchObject({
          spec: { type: exposure.type },
        });
        if (!sleeping) {
          expect(status).toMatchObject({
            version,
            datastore: { members: servers, volumeSize: storage.size },
          });
          expect(await plane.names('pvc')).toEqual(
            [...members, ...nodes].map(pod => `data-${pod}`),
          );
        }
      };
      return eventually(check, {
        timeoutMs: SETTLE_MS,
        intervalMs: 1_000,
      }).catch((error: Error) => {
        throw new Error(`After ${JSON.stringify(history)}: ${error.message}`);
      });
    }

    beforeAll(async () => {
      const [newer, older = newer] = await versionsOf(distribution);
      newest = newer;
      cluster = await createReadyCluster({
        distribution,
        version: older,
        storage: { size: '2Gi' },
        workers: { count: 1 },
      });
      plane = new ControlPlane(cluster);
      await (
        await kubectlFor(plane.name)
      )(['create', 'configmap', 'kept']);
    });

    afterAll(() => startDeleting(plane.name));

    it('wakes with a larger volume and no worker, though the claim of the worker was still there', async () => {
      await change({ sleeping: true });
      await expectSettled();

      await change({ workers: { count: 0 }, storage: { size: '3Gi' } });
      await change({ sleeping: false });

      await expectSettled();
      expect((await admin.listNodes(plane.name)).items).toEqual([]);
    });

    it.each(Array.from({ length: ROUNDS }, (_, round) => round))(
      'settles after round %i of changes that do not wait for each other',
      async round => {
        for (let step = 0; step < CHANGES_IN_A_ROUND; step++) {
          const topic = `${distribution} ${round} ${step}`;
          await change(pick(topic, validChanges(cluster, newest)));
          await sleep(chance(`pause ${topic}`) * LONGEST_PAUSE_MS);
        }

        await expectSettled();
      },
    );

    it('is then Ready, with its data', async () => {
      await change({ sleeping: false });
      await expectSettled();

      const kubectl = await kubectlFor(plane.name);
      expect(await kubectl(['get', 'configmap/kept'])).toContain('kept');
    });
  },
);
