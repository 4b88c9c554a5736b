import type { V1Secret, V1StatefulSet } from '@kubernetes/client-node';
import { randomBytes } from 'node:crypto';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  authorizationFiles,
  retiredAnnotation,
} from '../../../distributions/common/authorization';
import { refusedDevices } from '../../../distributions/enrolment';
import { CONTROLLER_ACTOR, recordChange } from '../../../hosts/changeEvents';
import { changeRevocations } from '../../../hosts/changeRevocations';
import { Kinds } from '../../../kube/objects';
import { secretManifest } from '../../../kube/secrets';
import { clusterNamespace, type EdgeCluster } from '../../../model/EdgeCluster';
import { RETIRED_ANNOTATION } from '../../../model/names';
import type { RetiredDevice } from '../../../model/revocations';
import type { HostObjects } from '../../../engine/HostObjects';
import { isObserved, isReady, podsOf } from '../../../engine/workloads/pods';
import type { Sweep } from './Sweep';

/** Changes one retirement. If the name has been retired again meanwhile, it has a new id and is left alone. */
function amend(
  { host, cluster }: Sweep,
  { id }: RetiredDevice,
  fields: Partial<RetiredDevice>,
): Promise<void> {
  return changeRevocations(host, cluster, ({ nodes, credentials }) => ({
    nodes: nodes.map(node => (node.id === id ? { ...node, ...fields } : node)),
    credentials,
  }));
}

/** Records that from `since` on, a Node of this name belongs to a new machine. */
export async function readmit(
  sweep: Sweep,
  retired: RetiredDevice,
  since: string,
): Promise<void> {
  await amend(sweep, retired, { readmittedAt: since });
  await recordChange(sweep.host, sweep.cluster, CONTROLLER_ACTOR, {
    reason: 'DeviceReadmitted',
    did: `admitted a device under the retired name ${retired.name}`,
  });
}

/** Restarts the servers once more. That ends the watches of pods which the device got before the servers refused it. */
export function retireAgain(
  sweep: Sweep,
  retired: RetiredDevice,
): Promise<void> {
  return amend(sweep, retired, { id: randomBytes(4).toString('hex') });
}

/**
 * Restarts the servers that do not yet refuse every retired device, and keeps one serving if there are several. Unlike other
 * restarts, this waits for no rollout and no room. If serverStep has not run, it also writes the list of devices.
 */
export async function refuseRetiredDevices(
  cluster: EdgeCluster,
  spec: ClusterSpec,
  { objects, hasStepRun }: { objects: HostObjects; hasStepRun: boolean },
): Promise<void> {
  const server = { name: 'server', namespace: clusterNamespace(cluster) };
  const devices = refusedDevices(cluster, spec.distribution);
  const annotations = retiredAnnotation(devices);
  const set = await objects.get<V1StatefulSet>(Kinds.StatefulSet, server);
  const wanted = annotations[RETIRED_ANNOTATION];
  if (!set?.spec?.replicas || !wanted) {
    return;
  }
  if (
    set.spec.template.metadata?.annotations?.[RETIRED_ANNOTATION] !== wanted
  ) {
    if (!hasStepRun) {
      const { data } = secretManifest(server, authorizationFiles(devices)).body;
      await objects.patch<V1Secret>(Kinds.Secret, server, { data });
      await objects.patch(Kinds.StatefulSet, server, {
        spec: { template: { metadata: { annotations } } },
      });
    }
    return;
  }
  if (!isObserved(set)) {
    return;
  }
  const pods = [
    ...(await podsOf({ plan: server, objects }, 'server')).values(),
  ];
  const outdated = pods.filter(
    ({ metadata }) => metadata.annotations?.[RETIRED_ANNOTATION] !== wanted,
  );
  const mayInterrupt =
    set.spec.replicas === 1 || pods.filter(isReady).length > 1;
  const due = [
    ...outdated.filter(pod => !isReady(pod)),
    ...(mayInterrupt ? outdated.filter(isReady).slice(-1) : []),
  ];
  for (const { metadata } of due) {
    await objects.remove(Kinds.Pod, metadata);
  }
}
