import type {
  DeviceUpgrade,
  DistributionName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Device } from '@edge-cluster/sandbox';
import { admin, eventually } from '../harness';
import { createDevice, runOn, waitForReadyNode } from './device';

export const OLD = '1.33.4';
export const NEW = '1.34.3';

/** Joins a device with the older programs to a cluster that runs the newer ones. */
export async function joinOldDevice(cluster: string): Promise<Device> {
  const device = await createDevice(OLD, { behindNat: true });
  const { command } = await admin.createJoinToken(cluster, {});
  // The command is made to look as if it had been issued, and on k3s also run, before the cluster's upgrade.
  await runOn(
    device,
    command
      .replaceAll(NEW, OLD)
      .replace(
        '_VERSION="$version"',
        '_VERSION=$(cat /etc/device/k3s-version)',
      ),
  );
  await waitForReadyNode(cluster, device.name);
  return device;
}

/** Fails at once if the upgrade ends in another phase. */
export async function waitForUpgrade(
  cluster: string,
  node: string,
  ...phases: Array<DeviceUpgrade['phase']>
): Promise<DeviceUpgrade> {
  const upgrade = await eventually(
    async () => {
      const found = await admin.getNodeUpgrade(cluster, node);
      if (![...phases, 'Succeeded', 'Failed'].includes(found.phase)) {
        throw new Error(`The upgrade is ${found.phase}: ${found.message}`);
      }
      return found;
    },
    { timeoutMs: 360_000 },
  );
  if (!phases.includes(upgrade.phase)) {
    throw new Error(`The upgrade is ${upgrade.phase}: ${upgrade.message}`);
  }
  return upgrade;
}

/** For each distribution, the files that an upgrade changes, and how to give the kubelet one more flag. */
export const DEVICE_FILES: Record<
  DistributionName,
  { changed: string; flags: string; addFlag(flag: string): string }
> = {
  k3s: {
    changed: '/usr/local/bin/k3s',
    flags: '/etc/rancher/k3s/config.yaml',
    addFlag: flag => `s/kubelet-arg: \\[/&${flag}, /`,
  },
  kubernetes: {
    changed:
      '/usr/bin/kubelet /usr/bin/kubeadm /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env',
    flags: '/var/lib/kubelet/kubeadm-flags.env',
    addFlag: flag => `s/ARGS="/&--${flag} /`,
  },
};
