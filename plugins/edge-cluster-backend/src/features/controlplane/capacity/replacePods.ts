import type { V1PersistentVolume, V1Pod } from '@kubernetes/client-node';
import { changing, type NotReady } from '../../../engine/results';
import { pollInterval } from '../../../engine/status';
import { canReplace } from '../../hosts';
import { amountsOf } from '../../../hosts/HostFacts';
import { Kinds, type Stored } from '../../../kube/objects';
import {
  deletePods,
  type PodState,
  type StatefulSet,
} from '../../../engine/workloads/pods';
import { type StepContext } from '../../../engine/Step';
import { CONTROL_PLANE } from './precedence';

const FACTS_AGE_MS = 2_000;

/** Whether one of the pod's volumes cannot follow it to every node. */
async function isTiedToNode(
  { objects }: StepContext,
  { metadata, spec }: Stored<V1Pod>,
): Promise<boolean> {
  const claims = (spec?.volumes ?? []).flatMap(
    volume => volume.persistentVolumeClaim?.claimName ?? [],
  );
  const volumes =
    claims.length > 0
      ? await objects.client.list<Stored<V1PersistentVolume>>(
          Kinds.PersistentVolume,
        )
      : [];
  return volumes.some(
    ({ spec: { nodeAffinity, claimRef } = {} }) =>
      nodeAffinity &&
      claimRef?.namespace === metadata.namespace &&
      claims.includes(claimRef?.name ?? ''),
  );
}

/** Deletes outdated pods. If the replacement of a ready pod would find no room, it deletes none, and says so. */
export async function replacePods(
  context: StepContext,
  component: keyof typeof CONTROL_PLANE,
  set: StatefulSet,
  due: PodState[],
): Promise<NotReady | undefined> {
  const { host, cluster, plan } = context;
  const working = due.find(({ isReady }) => isReady)?.pod;
  const next = set.spec?.template.spec;
  if (working && next && !plan.isUnclaimed) {
    const { name, namespace } = working.metadata;
    const pod = { name, namespace, placement: next, requests: amountsOf(next) };
    // A host that is too slow to be read must not hold up every restart.
    const facts = await host.facts(FACTS_AGE_MS).catch(() => undefined);
    const fits =
      !facts ||
      canReplace(host, facts, pod, true) ||
      (canReplace(host, facts, pod, false) &&
        !(await isTiedToNode(context, working)));
    if (!fits) {
      return {
        ...changing(
          'NoRoomToRestart',
          `The pod ${name} goes on serving, since the host has no room to start it again. Add a node to the host, or delete clusters or put them to sleep.`,
        ),
        recheckInMs: pollInterval(
          cluster,
          CONTROL_PLANE[component],
          FACTS_AGE_MS,
        ),
      };
    }
  }
  await deletePods(context, due);
  return undefined;
}
