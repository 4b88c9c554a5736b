import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { inCache } from '@edge-cluster/dev';
import { Device } from '@edge-cluster/sandbox';
import { randomBytes } from 'node:crypto';
import { admin, env, eventually } from '../harness';

const devices: Device[] = [];

afterAll(() => Promise.all(devices.map(device => device.switchOff())));

/** A new machine in the sandbox, which is switched off once the test file ends. Its name is its hostname. */
export async function createDevice(
  version?: string,
  { behindNat = false } = {},
): Promise<Device> {
  const device = new Device(
    { kubeconfig: env.hosts.default, binDir: env.binDir, cacheDir: inCache() },
    `device-${randomBytes(3).toString('hex')}`,
    { version, behindNat },
  );
  devices.push(device);
  await device.switchOn();
  return device;
}

/** Runs a command as root, and gives its output. If it fails, the error holds that. */
export async function runOn(device: Device, command: string): Promise<string> {
  const { exitCode, output } = await device.run(command, {
    timeoutSeconds: 90,
  });
  if (exitCode !== 0) {
    throw new Error(`${device.name} ended with ${exitCode}: ${output}`);
  }
  return output;
}

export async function findNode(
  cluster: string,
  name: string,
): Promise<NodeRow | undefined> {
  const { items } = await admin.listNodes(cluster);
  return items.find(node => node.name === name);
}

export function waitForReadyNode(
  cluster: string,
  name: string,
): Promise<NodeRow> {
  return eventually(async () => {
    const node = await findNode(cluster, name);
    if (node?.status !== 'Ready') {
      throw new Error(`Node ${name} is ${node?.status ?? 'missing'}`);
    }
    return node;
  });
}

const KEY_FILES = {
  k3s: '/var/lib/rancher/k3s/agent/client-kubelet.crt /var/lib/rancher/k3s/agent/client-kubelet.key',
  kubernetes: '/var/lib/kubelet/pki/kubelet-client-current.pem',
};

/** A copy of a device's certificate and key, as a kubeconfig's user. */
export async function keyOf(
  device: Device,
  distribution: keyof typeof KEY_FILES,
): Promise<object> {
  const pem = btoa(await runOn(device, `cat ${KEY_FILES[distribution]}`));
  return { 'client-certificate-data': pem, 'client-key-data': pem };
}
