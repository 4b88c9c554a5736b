import { changeRevocations } from '../../../hosts/changeRevocations';
import { Host } from '../../../hosts/Host';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { RetiredDevice, revocationsOf } from '../../../model/revocations';
import { sameJson } from '../../../util/json';

/** Each name keeps its latest retirement, and the readmission that either list knows of. */
export function mergeRetired(
  own: RetiredDevice[],
  known: RetiredDevice[],
): RetiredDevice[] {
  const byName = new Map(own.map(device => [device.name, device]));
  for (const device of known) {
    const other = byName.get(device.name);
    if (other?.id === device.id) {
      byName.set(device.name, { ...device, ...other });
    } else if (!other || other.retiredAt < device.retiredAt) {
      byName.set(device.name, device);
    }
  }
  return [...byName.values()];
}

/** Gives a recovered cluster's object the retired devices that the store knows of. */
export async function keepRetired(
  host: Host,
  cluster: EdgeCluster,
  known: RetiredDevice[],
): Promise<void> {
  const { nodes } = revocationsOf(cluster);
  if (!sameJson(mergeRetired(nodes, known), nodes)) {
    await changeRevocations(host, cluster, present => ({
      ...present,
      nodes: mergeRetired(present.nodes, known),
    }));
  }
}
