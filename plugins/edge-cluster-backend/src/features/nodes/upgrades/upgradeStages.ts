import { randomBytes } from 'node:crypto';
import { ConflictError } from '@backstage/errors';
import { DEVICE_SOFTWARE } from '../../../distributions/deviceSoftware';
import { logWarning } from '../../../engine/ReconcileContext';
import { outputOf, type StepContext } from '../../../engine/Step';
import { isKubeError } from '../../../kube/KubeApiError';
import { Kinds } from '../../../kube/objects';
import { inPhase, type StoredUpgrade } from '../../../model/deviceUpgrades';
import { revocationsOf } from '../../../model/revocations';
import { lagOf } from '../../../model/versions';
import { podProgress, type PodProgress } from '../../../tenant/podProgress';
import { errorMessage } from '../../../util/errorMessage';
import { durationMs } from '../../../util/units';
import { evictForRestart, whyNotDrained } from '../drain';
import { downloadsOf, nextVersion } from './planUpgrade';
import {
  allowInstall,
  cordon,
  giveOrder,
  release,
  type UpgradeNode,
} from './upgradeNodes';
import { upgradePod, upgradePodName } from './upgradePod';

//   Phase        The backend                       The device (upgradeScript.ts)
//   Waiting      Waits for the device's turn
//   Downloading  Gives the order, and runs a pod   Downloads and checks the programs
//   Draining     Cordons and drains the node       Waits
//   Installing   Allows the installation           Installs, and restores its old programs unless it turns Ready
//   Finishing    Uncordons, and tells the outcome
//
// Each stage returns the upgrade as it is to be stored, and is safe to repeat if that write is lost.

const HAND_OVER_MS = 10 * 60_000;
const DOWNLOAD_MS = 2 * 60 * 60_000;
// What an installation takes besides its two waits for Ready.
const INSTALL_MS = 5 * 60_000;
const STEADY_SECONDS = 15;
// A device whose readiness flaps must not set the rate of writes to the host.
const RETRY_MS = 5_000;

const STARTING = 'Starting on the device.';
const OFFLINE = 'The device is offline. It is upgraded when it returns.';

interface Turn {
  context: StepContext;
  upgrade: StoredUpgrade;
  node: UpgradeNode;
  nodes: UpgradeNode[];
}

export function ending(
  upgrade: StoredUpgrade,
  outcome: StoredUpgrade['outcome'],
  message: string,
): StoredUpgrade {
  return inPhase(upgrade, 'Finishing', message, { outcome });
}

/** When this backend began to time a cluster's upgrades. */
class Timing {
  readonly since = Date.now();
}

/** Time during which the cluster was asleep or down, or no backend followed it, does not count against a device. */
function msInPhase({ context, upgrade }: Turn): number {
  const api = context.status.conditions?.find(
    ({ type, status }) => type === 'Bootstrapped' && status === 'True',
  );
  const starts = [upgrade.since, api?.lastTransitionTime ?? ''];
  const { since } = context.runtime.state(Timing);
  return Date.now() - Math.max(since, ...starts.map(Date.parse)) || 0;
}

function isAt({ version }: UpgradeNode, wanted: string): boolean {
  return version.startsWith('v1.') && !lagOf(version, wanted);
}

async function begin(turn: Turn, isOccupied: boolean): Promise<StoredUpgrade> {
  const { context, upgrade, node } = turn;
  const { settings, cluster, plan, status } = context;
  const to = cluster.spec.version ?? plan.spec.version;
  const wait = (message: string): StoredUpgrade =>
    inPhase(upgrade, 'Waiting', message, { to });
  if (node.isWorker) {
    return ending(upgrade, 'Cancelled', 'A worker follows its cluster.');
  }
  if (!node.isReady) {
    return wait(OFFLINE);
  }
  if (isAt(node, to)) {
    const done = { ...upgrade, to, via: undefined };
    return ending(done, 'Succeeded', `The device runs ${to}.`);
  }
  if (status.version !== to || context.outputs.serversLag) {
    return wait(`Waiting for the cluster's servers to run ${to}.`);
  }
  if (isOccupied) {
    return wait('Waiting for the upgrade of another device to end.');
  }
  const { since, requestedAt } = upgrade;
  if (since !== requestedAt && Date.now() - Date.parse(since) < RETRY_MS) {
    return upgrade;
  }
  const target = { distribution: plan.spec.distribution, version: to };
  const version = nextVersion(settings, target, node.version);
  const order = randomBytes(6).toString('hex');
  await giveOrder(outputOf(context, 'tenant'), node, order);
  return inPhase(upgrade, 'Downloading', STARTING, {
    order,
    from: node.version,
    to,
    via: version === to ? undefined : version,
  });
}

async function handOver(turn: Turn): Promise<StoredUpgrade> {
  const { context, upgrade, node } = turn;
  const { settings, distribution, plan } = context;
  const tenant = outputOf(context, 'tenant');
  const order = String(upgrade.order);
  const failed = (cause: string): StoredUpgrade =>
    ending(upgrade, 'Failed', `The upgrade did not start: ${cause}`);
  const pod = await tenant.get(Kinds.Pod, upgradePodName(order));
  const { hasFailed, log, obstacle }: Partial<PodProgress> = pod
    ? podProgress(pod)
    : {};
  if (hasFailed) {
    return failed(log?.trim() || 'its pod has failed on the device.');
  }
  if (msInPhase(turn) > HAND_OVER_MS) {
    return failed(obstacle ?? 'the device has reported nothing.');
  }
  if (!pod) {
    const target = { ...plan.spec, version: upgrade.via ?? upgrade.to };
    const manifest = upgradePod(distribution.busyboxImage, {
      order,
      node: node.name,
      from: upgrade.from,
      to: target.version,
      software: DEVICE_SOFTWARE[target.distribution],
      downloads: downloadsOf(settings, target, node.architecture),
      readySeconds: durationMs(settings.deviceUpgrades.readyTime) / 1000,
      steadySeconds: STEADY_SECONDS,
    });
    try {
      await tenant.create(manifest);
    } catch (error) {
      if (!isKubeError(error, 400, 403, 422)) {
        throw error;
      }
      return failed(`the cluster refuses its pod: ${errorMessage(error)}`);
    }
  }
  const message = obstacle ? `Its pod cannot start: ${obstacle}` : STARTING;
  return inPhase(upgrade, 'Downloading', message);
}

async function download(turn: Turn): Promise<StoredUpgrade> {
  const { upgrade, node } = turn;
  if (!node.report) {
    return handOver(turn);
  }
  if (node.report.stage === 'Downloaded') {
    return inPhase(upgrade, 'Draining', 'Cordoning the node.');
  }
  const version = upgrade.via ?? upgrade.to;
  return msInPhase(turn) > DOWNLOAD_MS
    ? ending(upgrade, 'Failed', 'The download has taken over two hours.')
    : inPhase(upgrade, 'Downloading', `The device is downloading ${version}.`);
}

/** Pods that do not leave are never deleted. They keep running while the kubelet restarts. */
async function drain(turn: Turn): Promise<StoredUpgrade> {
  const { context, upgrade, node, nodes } = turn;
  const tenant = outputOf(context, 'tenant');
  const install = (pods: string = ''): StoredUpgrade =>
    inPhase(
      upgrade,
      'Installing',
      `The device is installing ${upgrade.via ?? upgrade.to}. ${pods}`.trim(),
    );
  if (!node.isDraining) {
    await cordon(tenant, node);
  }
  if (!nodes.some(each => each !== node && each.isReady && !each.isCordoned)) {
    return install('Its pods stay, since no other node could take them.');
  }
  if (msInPhase(turn) > durationMs(context.settings.deviceUpgrades.drainTime)) {
    return install('The pods that did not leave in time stay on it.');
  }
  // An emptyDir may hold a till's unsent sales, and no request has named that loss.
  const cause = whyNotDrained(
    await evictForRestart(tenant, node.name, { keepsEmptyDirs: true }),
  );
  return cause
    ? inPhase(upgrade, 'Draining', `Draining: ${cause}.`)
    : install();
}

const LOST =
  'The device has not returned from its installation. It restores its old version by itself if it can. Otherwise someone must look at it.';

async function awaitInstall(turn: Turn): Promise<StoredUpgrade> {
  const { context, upgrade, node } = turn;
  const version = upgrade.via ?? upgrade.to;
  const readyMs = durationMs(context.settings.deviceUpgrades.readyTime);
  const isLate = msInPhase(turn) > 2 * readyMs + INSTALL_MS;
  if (
    (node.report?.stage === 'Succeeded' || (isLate && node.isReady)) &&
    isAt(node, version)
  ) {
    return ending(upgrade, 'Succeeded', `The device runs ${version}.`);
  }
  if (isLate) {
    const silent = `The device has reported no outcome, and runs ${node.version}.`;
    return ending(upgrade, 'Failed', node.isReady ? silent : LOST);
  }
  if (!node.mayInstall) {
    await allowInstall(outputOf(context, 'tenant'), node);
  }
  return upgrade;
}

async function proceed(turn: Turn): Promise<StoredUpgrade> {
  const { context, upgrade, node } = turn;
  // A restore has brought back an earlier Node, or the backend stopped just after it withdrew the order.
  if (node.order !== upgrade.order) {
    return inPhase(upgrade, 'Waiting', 'Waiting to begin again.');
  }
  if (node.report?.stage === 'Failed') {
    return ending(upgrade, 'Failed', node.report.message);
  }
  const hasBegun =
    upgrade.phase === 'Installing' && node.report?.stage !== 'Downloaded';
  if (!node.isReady && !hasBegun) {
    // This fails if the device has begun to install since its Node was read.
    await release(outputOf(context, 'tenant'), node);
    return inPhase(upgrade, 'Waiting', OFFLINE);
  }
  if (upgrade.phase === 'Downloading') {
    return download(turn);
  }
  return upgrade.phase === 'Draining' ? drain(turn) : awaitInstall(turn);
}

/** Takes an upgrade that is neither finishing nor over one stage further. `isOccupied` says that another device has its turn. */
export async function advance(
  context: StepContext,
  upgrade: StoredUpgrade,
  nodes: UpgradeNode[],
  isOccupied: boolean,
): Promise<StoredUpgrade> {
  const node = nodes.find(({ name }) => name === upgrade.node);
  const isRetired = revocationsOf(context.cluster).nodes.some(
    ({ name, retiredAt }) =>
      name === upgrade.node && retiredAt > upgrade.requestedAt,
  );
  if (!node || isRetired) {
    return ending(upgrade, 'Cancelled', 'The device has left the cluster.');
  }
  const turn = { context, upgrade, node, nodes };
  try {
    return await (upgrade.phase === 'Waiting'
      ? begin(turn, isOccupied)
      : proceed(turn));
  } catch (error) {
    // The config no longer allows what was requested.
    if (error instanceof ConflictError) {
      return ending(upgrade, 'Failed', error.message);
    }
    context.signal.throwIfAborted();
    // A 409 means only that the Node has changed since it was read.
    if (isKubeError(error, 409)) {
      return upgrade;
    }
    logWarning(context.host, context.cluster, 'Cannot upgrade a device', error);
    const message = `Retrying after an error: ${errorMessage(error)}`;
    return upgrade.phase === 'Installing'
      ? upgrade
      : inPhase(upgrade, upgrade.phase, message);
  }
}
