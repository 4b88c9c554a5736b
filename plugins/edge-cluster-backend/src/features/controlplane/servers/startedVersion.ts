import { type EdgeCluster } from '../../../model/EdgeCluster';
import { VERSION_ANNOTATION } from '../../../model/names';
import { isOlder } from '../../../model/versions';
import type { HostObjects } from '../../../engine/HostObjects';
import { containersOf, podScope, podsOf } from '../../../engine/workloads/pods';

/** The newest version that a server may have written to the datastore with. An upgrade can be taken back until this version rises. */
export async function startedVersion(
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<string | undefined> {
  const { startedVersion: recorded, acceptedSpec } = cluster.status ?? {};
  const known = recorded ?? acceptedSpec?.version;

  const started = [
    ...(await podsOf(podScope(cluster, objects), 'server')).values(),
  ]
    .filter(pod =>
      containersOf(pod).some(
        ({ state, restartCount, lastState }) =>
          !state?.waiting || restartCount > 0 || lastState?.terminated,
      ),
    )
    .flatMap(
      ({ metadata }) => metadata.annotations?.[VERSION_ANNOTATION] ?? [],
    );
  return known && started.reduce((a, b) => (isOlder(a, b) ? b : a), known);
}
