import { hasUpgradeEnded } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { logWarning } from '../../../engine/ReconcileContext';
import { DONE } from '../../../engine/results';
import { outputOf, type Step, type StepContext } from '../../../engine/Step';
import { isKubeError } from '../../../kube/KubeApiError';
import { Kinds } from '../../../kube/objects';
import {
  deviceUpgradesOf,
  inPhase,
  type StoredUpgrade,
} from '../../../model/deviceUpgrades';
import { isBusy } from '../../../model/operations';
import { sameJson } from '../../../util/json';
import { announceUpgrade } from './announceUpgrade';
import { changeUpgrades } from './changeUpgrades';
import { release, toUpgradeNode, type UpgradeNode } from './upgradeNodes';
import { removeUpgradePods } from './upgradePod';
import { advance, ending } from './upgradeStages';

const RECHECK_MS = 2_000;
const AFTER_ERROR_MS = 10_000;

/** Withdraws every order but the running one, also those that a restore has brought back. Returns the Nodes as they are then. */
async function cleanUp(
  context: StepContext,
  order?: string,
): Promise<UpgradeNode[]> {
  const tenant = outputOf(context, 'tenant');
  const list = (): Promise<UpgradeNode[]> =>
    tenant.listAs(Kinds.Node, {}, item => [toUpgradeNode(item)]);
  const nodes = await list();
  const stale = nodes.filter(
    node => !node.isWorker && node.order && node.order !== order,
  );
  for (const node of stale) {
    await release(tenant, node);
  }
  await removeUpgradePods(tenant, order);
  return stale.length > 0 ? list() : nodes;
}

async function finish(
  context: StepContext,
  upgrade: StoredUpgrade,
): Promise<StoredUpgrade> {
  const { outcome = 'Failed', message, via } = upgrade;
  await announceUpgrade(context, context.cluster, upgrade);
  return outcome === 'Succeeded' && via
    ? inPhase(upgrade, 'Waiting', message, { from: via, via: undefined })
    : inPhase(upgrade, outcome, message);
}

/** A release that has cost one device must not cost the next. */
function haltIfLost(
  upgrades: StoredUpgrade[],
  nodes: UpgradeNode[],
): StoredUpgrade[] {
  const lost = upgrades.find(
    ({ node, outcome }) =>
      outcome === 'Failed' &&
      nodes.some(({ name, isReady }) => name === node && !isReady),
  );
  return upgrades.map(upgrade =>
    lost && upgrade.phase === 'Waiting'
      ? ending(
          upgrade,
          'Cancelled',
          `The upgrade of ${lost.node} has left that device NotReady.`,
        )
      : upgrade,
  );
}

/** Leaves alone an upgrade that a request has changed meanwhile. The write starts the next reconcile. */
async function store(
  { host, cluster, runtime }: StepContext,
  before: StoredUpgrade[],
  after: StoredUpgrade[],
): Promise<void> {
  const write = async (): Promise<void> => {
    await changeUpgrades(host, cluster, stored =>
      stored.map(
        upgrade =>
          after[before.findIndex(each => sameJson(each, upgrade))] ?? upgrade,
      ),
    );
  };
  // Messages hold a tenant's words, so a new message alone is written at a bounded rate.
  const phases = after.map(({ id, phase, since }) => [id, phase, since]);
  await runtime.cached('deviceUpgradeWrite', phases, write, RECHECK_MS / 2);
}

/** One device is upgraded at a time, in the order of the requests. One that is offline lets the others pass. */
async function advanceAll(
  context: StepContext,
  upgrades: StoredUpgrade[],
  nodes: UpgradeNode[],
): Promise<StoredUpgrade[]> {
  let isOccupied = upgrades.some(({ phase }) => phase !== 'Waiting');
  const advanced: StoredUpgrade[] = [];
  for (const upgrade of upgrades) {
    const next = await (upgrade.phase === 'Finishing'
      ? finish(context, upgrade)
      : advance(context, upgrade, nodes, isOccupied));
    isOccupied ||= Boolean(next.order);
    advanced.push(next);
  }
  return haltIfLost(advanced, nodes);
}

async function upgradeDevices(
  context: StepContext,
): Promise<number | undefined> {
  const { cluster, runtime } = context;
  const all = deviceUpgradesOf(cluster);
  const open = all.filter(upgrade => !hasUpgradeEnded(upgrade));
  if (open.length === 0) {
    const inputs = [all, cluster.status?.operation?.id];
    const work = async (): Promise<void> => void (await cleanUp(context));
    await runtime.cached('deviceUpgradeCleanUp', inputs, work, Infinity);
    return undefined;
  }
  const nodes = await cleanUp(context, open.find(({ order }) => order)?.order);
  const advanced = await advanceAll(context, open, nodes);
  if (!sameJson(open, advanced)) {
    await store(context, open, advanced);
    return RECHECK_MS;
  }
  // Offline devices are not polled for. A return changes `status.devices`, which starts a reconcile.
  const isQuiet = open.every(
    ({ node, phase }) =>
      phase === 'Waiting' &&
      nodes.some(({ name, isReady }) => name === node && !isReady),
  );
  return isQuiet ? undefined : RECHECK_MS;
}

/** Upgrades the devices that have been asked for. Whatever happens to one, the cluster stays Ready. */
export const deviceUpgradesStep: Step = {
  condition: 'DevicesUpgraded',
  transient: true,
  modes: ['Running'],
  needs: ['Bootstrapped'],
  isPartOf: ({ spec }) => !spec.workers.shared,
  // Data from a backup may hold an order that no upgrade stands behind.
  appliesTo: ({ cluster }) =>
    !isBusy(cluster) &&
    (deviceUpgradesOf(cluster).length > 0 ||
      Boolean(cluster.status?.operation)),
  async run(context) {
    const recheckInMs = await upgradeDevices(context).catch(error => {
      // A Node has changed since it was read.
      if (isKubeError(error, 409)) {
        return RECHECK_MS;
      }
      context.signal.throwIfAborted();
      logWarning(
        context.host,
        context.cluster,
        'Cannot upgrade a device',
        error,
      );
      return AFTER_ERROR_MS;
    });
    return { ...DONE, recheckInMs };
  },
};
