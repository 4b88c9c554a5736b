import { ConflictError, NotFoundError } from '@backstage/errors';
import {
  type DEVICE_UPGRADE_ROUTES,
  hasUpgradeEnded,
  mayCancelUpgrade,
  nodeNameSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { onHost } from '../../../api/hostErrors';
import { noteChange } from '../../../api/noteChange';
import type { Handlers } from '../../../api/routing/Handlers';
import type { TenantAccess, TenantSession } from '../../../api/TenantAccess';
import { Kinds } from '../../../kube/objects';
import {
  deviceUpgradesOf,
  inPhase,
  type StoredUpgrade,
  toDeviceUpgrade,
} from '../../../model/deviceUpgrades';
import { hasSharedNodes } from '../../../model/EdgeCluster';
import { lagOf, minorOf } from '../../../model/versions';
import { changeUpgrades, requestDeviceUpgrades } from './changeUpgrades';
import { downloadsOf, nextVersion } from './planUpgrade';
import { toUpgradeNode, type UpgradeNode } from './upgradeNodes';

async function readDevice(
  { client, cluster }: TenantSession,
  name: string,
): Promise<UpgradeNode> {
  const found =
    nodeNameSchema.safeParse(name).success &&
    (await client.get(Kinds.Node, { name }));
  if (!found) {
    throw new NotFoundError(
      `The cluster "${cluster.name}" has no node "${name}"`,
    );
  }
  const node = toUpgradeNode(found);
  if (node.isWorker) {
    throw new ConflictError(
      `${name} is a worker pod, which is upgraded with its cluster.`,
    );
  }
  return node;
}

function upgradeOf(upgrades: StoredUpgrade[], name: string): StoredUpgrade {
  const upgrade = upgrades.find(({ node }) => node === name);
  if (!upgrade) {
    throw new NotFoundError(`The node "${name}" has no upgrade on record`);
  }
  return upgrade;
}

function cancelled(upgrade: StoredUpgrade, caller: string): StoredUpgrade {
  if (!mayCancelUpgrade(upgrade)) {
    throw new ConflictError(
      hasUpgradeEnded(upgrade)
        ? `The upgrade of ${upgrade.node} has already ended. ${upgrade.message}`
        : `It is too late to cancel the upgrade of ${upgrade.node}. The device restores its old version by itself if the new one fails.`,
    );
  }
  return inPhase(upgrade, 'Cancelled', `Cancelled by ${caller}.`);
}

export function upgradeHandlers(
  access: TenantAccess,
): Handlers<keyof typeof DEVICE_UPGRADE_ROUTES> {
  const { settings } = access;
  return {
    async upgradeNode({ caller, name: clusterName, node: name, options }) {
      const authorized = await access.authorize(caller, clusterName, 'join');
      const { host, object, cluster } = authorized;
      if (hasSharedNodes(object)) {
        throw new ConflictError(
          `The cluster "${clusterName}" has shared nodes, so it has no device to upgrade.`,
        );
      }
      const node = await access.withSession(authorized, session =>
        readDevice(session, name),
      );
      const open = deviceUpgradesOf(object).find(
        upgrade => upgrade.node === name && !hasUpgradeEnded(upgrade),
      );
      if (open) {
        return { name, pending: true, upgrade: toDeviceUpgrade(open) };
      }
      if (minorOf(node.version) && !lagOf(node.version, cluster.version)) {
        return { name, pending: false };
      }
      // What the config rules out is refused now, and not when the device's turn comes.
      const version = nextVersion(settings, cluster, node.version);
      downloadsOf(settings, { ...cluster, version }, node.architecture);
      const { dryRun } = options;
      const upgrades = await onHost(
        host,
        requestDeviceUpgrades(host, object, {
          devices: [node],
          to: cluster.version,
          requestedBy: caller.ref,
          dryRun,
        }),
      );
      if (!dryRun) {
        await noteChange(caller, authorized, {
          reason: 'NodeUpgradeRequested',
          did: `asked to upgrade the device ${name} from ${node.version} to ${cluster.version}`,
        });
      }
      const upgrade = toDeviceUpgrade(upgradeOf(upgrades, name));
      return { name, pending: true, upgrade };
    },

    async getNodeUpgrade({ caller, name, node }) {
      const { object, rights } = await access.authorize(
        caller,
        name,
        'inspect',
      );
      rights.assertSees();
      return toDeviceUpgrade(upgradeOf(deviceUpgradesOf(object), node));
    },

    async cancelNodeUpgrade({ caller, name, node }) {
      const authorized = await access.authorize(caller, name, 'join');
      const { host, object } = authorized;
      const { id, phase } = upgradeOf(deviceUpgradesOf(object), node);
      const upgrades = await onHost(
        host,
        changeUpgrades(host, object, stored =>
          stored.map(upgrade =>
            upgrade.id === id && upgrade.phase !== 'Cancelled'
              ? cancelled(upgrade, caller.ref)
              : upgrade,
          ),
        ),
      );
      if (phase !== 'Cancelled') {
        await noteChange(caller, authorized, {
          reason: 'NodeUpgradeCancelled',
          did: `cancelled the upgrade of the device ${node}`,
        });
      }
      return toDeviceUpgrade(upgradeOf(upgrades, node));
    },
  };
}
