import type { DistributionName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Device } from '@edge-cluster/sandbox';
import { X509Certificate } from 'node:crypto';
import {
  admin,
  createReadyCluster,
  eventually,
  hostKubectl,
  kubectlFor,
  startDeleting,
} from '../harness';
import { issueCertificate } from '../support/backendInternals';
import { createDevice, runOn, waitForReadyNode } from './device';
import { runGreeter } from './tunnel';

const HOUR_MS = 3_600_000;
const STATE = [
  'get',
  'pod/till',
  '--output=jsonpath={.metadata.uid} {..restartCount}',
];

/** A cluster with one device that runs a pod, and whose token is gone. */
async function openShop(distribution: DistributionName) {
  const [cluster, device] = await Promise.all([
    createReadyCluster({ distribution }),
    createDevice(undefined, { behindNat: true }),
  ]);
  const kubectl = await kubectlFor(cluster.name);
  const { id, command } = await admin.createJoinToken(cluster.name, {
    maxUses: 2,
  });
  await runOn(device, command);
  await waitForReadyNode(cluster.name, device.name);
  await admin.revokeJoinToken(cluster.name, id);
  await runGreeter(kubectl, 'till', device.name);
  return { cluster, device, kubectl, before: await kubectl(STATE) };
}

/** What a client certificate of the device's node is issued from. */
async function nodeRequest(namespace: string | undefined, device: Device) {
  const { data } = await hostKubectl.json<{ data: Record<string, string> }>([
    ...['get', 'secret/identity', `--namespace=${namespace}`],
  ]);
  return {
    ca: { cert: atob(data['client-ca.crt']), key: atob(data['client-ca.key']) },
    commonName: `system:node:${device.name}`,
    organization: 'system:nodes',
  };
}

async function certificateOn(
  device: Device,
  path: string,
): Promise<X509Certificate> {
  return new X509Certificate(await runOn(device, `cat ${path}`));
}

it("renews both certificates of a kubernetes device's kubelet as they near their end", async () => {
  const { cluster, device, kubectl, before } = await openShop('kubernetes');
  const node = await nodeRequest(cluster.status.namespace, device);
  const requests = {
    '/var/lib/kubelet/pki/kubelet-client-current.pem': node,
    '/var/lib/kubelet/pki/kubelet-server-current.pem': {
      ...node,
      hosts: [device.name],
    },
  };
  await eventually(() => kubectl(['logs', 'till']));
  // Each was valid for a day already, so with an hour left it is due.
  for (const [path, request] of Object.entries(requests)) {
    const { cert, key } = await issueCertificate(request, HOUR_MS);
    await runOn(device, `echo ${btoa(cert + key)} | base64 -d > ${path}`);
  }

  await runOn(device, 'systemctl restart kubelet');

  for (const path of Object.keys(requests)) {
    await eventually(async () =>
      expect(
        Date.parse((await certificateOn(device, path)).validTo),
      ).toBeGreaterThan(Date.now() + 360 * 24 * HOUR_MS),
    );
  }
  await eventually(async () =>
    expect(await kubectl(['logs', 'till'])).toBe('hello from till\n'),
  );
  expect(await kubectl(STATE)).toBe(before);
  await Promise.all([startDeleting(cluster.name), device.switchOff()]);
});

it("restarts a k3s device's agent for an old certificate, but only while the server answers", async () => {
  const { cluster, device, kubectl, before } = await openShop('k3s');
  const path = '/var/lib/rancher/k3s/agent/client-kubelet';
  const log = () => runOn(device, 'cat /var/log/edge-cluster-renew.log');
  // The service checks when it starts, and then once an hour.
  const check = () => runOn(device, 'systemctl restart edge-cluster-renew');
  const pair = await issueCertificate(
    await nodeRequest(cluster.status.namespace, device),
    270 * 24 * HOUR_MS,
  );
  await runOn(
    device,
    `echo ${btoa(pair.cert)} | base64 -d > ${path}.crt && echo ${btoa(
      pair.key,
    )} | base64 -d > ${path}.key`,
  );

  await device.cutUplink();
  await check();
  await eventually(async () => expect(await log()).toContain('curl: ('), {
    timeoutMs: 90_000,
  });
  expect(await log()).not.toContain('Restarting');
  await device.restoreUplink();
  await check();

  await eventually(async () =>
    expect(
      Date.parse((await certificateOn(device, `${path}.crt`)).validTo),
    ).toBeGreaterThan(Date.now() + 360 * 24 * HOUR_MS),
  );
  expect(await log()).toContain('Restarting');
  // The stand-in has no tunnel for logs, so a new pod shows that the kubelet works.
  await runGreeter(kubectl, 'later', device.name);
  expect(await kubectl(STATE)).toBe(before);
  await Promise.all([startDeleting(cluster.name), device.switchOff()]);
});
