import type { Change } from '../../../hosts/changeEvents';
import { hashOf } from '../../../util/json';
import type { KnownNode, NodeRecord } from './nodeRecord';

const NAMES_SHOWN = 10;
// Without an earlier record, only a device this young is taken to have just joined.
const NEW_MS = 10 * 60_000;

function devicesOf(record?: NodeRecord): Map<string, KnownNode> {
  const devices = record?.nodes.filter(({ type }) => type === 'device');
  return new Map(devices?.map(node => [node.name, node]));
}

function subjectOf(devices: KnownNode[]): string {
  const names = devices.slice(0, NAMES_SHOWN).map(({ name }) => name);
  const more = devices.length - names.length;
  const list = [...names, ...(more > 0 ? [`and ${more} more`] : [])].join(', ');
  return `the ${devices.length > 1 ? 'devices' : 'device'} ${list}`;
}

/** The entries for a cluster's history. Devices that do the same at once share an entry, so a tenant cannot cause many writes. */
export function deviceChanges(
  before: NodeRecord | undefined,
  after: NodeRecord,
): Change[] {
  const [was, is] = [devicesOf(before), devicesOf(after)];
  const [earlier, present] = [[...was.values()], [...is.values()]];
  const isYoung = ({ createdAt }: KnownNode): boolean =>
    after.observedAt - Date.parse(createdAt) < NEW_MS;
  // A list that is cut does not show whether a device is new, or gone.
  const wasWhole = before && !before.truncated;
  const joined = present.filter(
    node => was.get(node.name)?.uid !== node.uid && (wasWhole || isYoung(node)),
  );
  const offline = present.filter(
    ({ name, offlineAt }) => before && offlineAt && !was.get(name)?.offlineAt,
  );
  const returned = earlier.filter(
    ({ name, offlineAt }) =>
      offlineAt && is.has(name) && !is.get(name)?.offlineAt,
  );
  const removed = earlier.filter(
    ({ name }) => !after.truncated && !is.has(name),
  );
  const entry = (
    reason: string,
    verb: string,
    devices: KnownNode[],
    occasion: (device: KnownNode) => unknown = () => undefined,
  ): Change[] =>
    devices.length === 0
      ? []
      : [
          {
            reason,
            did: `saw ${subjectOf(devices)} ${verb}`,
            id: hashOf([reason, devices.map(one => [one.uid, occasion(one)])]),
          },
        ];
  return [
    ...entry('DeviceJoined', 'join', joined),
    ...entry('DeviceOffline', 'go offline', offline, one => one.downSince),
    ...entry('DeviceReturned', 'return', returned, one => one.downSince),
    ...entry('DeviceRemoved', 'leave the cluster', removed),
  ];
}
