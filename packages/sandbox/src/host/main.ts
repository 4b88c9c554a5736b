// The host's process. It runs inside the seal, starts the components, serves charts and the mirror, and is the controller for addresses, volumes and NetworkPolicies.
import { spawn } from 'node:child_process';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { basename, join } from 'node:path';
import { chartPort } from '../charts/chartRepository.ts';
import { createChartServer } from '../charts/createChartServer.ts';
import { packageCharts } from '../charts/packageCharts.ts';
import { importImages } from '../common/containerd.ts';
import { readText, writeText } from '../common/files.ts';
import { lessGarbageCollection, toArguments } from '../common/flags.ts';
import { type Connection, fetchJson, fetchText } from '../common/http.ts';
import {
  type KubeNode,
  runController,
  waitForApi,
} from '../common/kubernetes.ts';
import { messageOf, waitFor } from '../common/waitFor.ts';
import { resetDevicesNamespace } from '../devices/devicesNamespace.ts';
import { forwardGatewayPort } from '../gateway/gatewayPort.ts';
import { installGatewayApi } from '../gateway/installGatewayApi.ts';
import { createMirrorServer } from '../mirror/createMirrorServer.ts';
import { mirrorPort } from '../mirror/describeMirror.ts';
import { mirrorFiles } from '../mirror/mirrorFiles.ts';
import { Programs } from '../programs/Programs.ts';
import { hostAddresses } from './addresses.ts';
import * as components from './components.ts';
import { writeCredentials } from './credentials.ts';
import { createDnsService } from './dnsService.ts';
import { enforcePolicies } from './enforcePolicies.ts';
import type { HostPlan } from './HostPlan.ts';
import { containerdSocket, inner } from './layout.ts';
import { loadBalancerController } from './loadBalancers.ts';
import {
  claimController,
  createStorageClasses,
  releaseController,
} from './volumes.ts';

const startedAt = Date.now();
const plan = JSON.parse(readText(inner.plan)) as HostPlan;
const addresses = hostAddresses[plan.name];
const { nodeAddress, nodeName, loadBalancerRange } = addresses;

function log(line: string): void {
  process.stdout.write(
    `${((Date.now() - startedAt) / 1000).toFixed(1)} s: ${line}\n`,
  );
}

function keepRunning({ program, flags }: components.Component): void {
  const name = basename(program);
  const output = openSync(join(inner.logs, `${name}.log`), 'w');
  const start = (): void => {
    spawn(program, toArguments(flags), {
      stdio: ['ignore', output, output],
      env: { ...process.env, ...lessGarbageCollection },
    }).on('exit', (code, signal) => {
      log(`${name} ended (${signal ?? code}); starting it again`);
      setTimeout(start, 1000);
    });
  };
  start();
}

async function isHealthy(url: string): Promise<boolean> {
  const response = await fetch(url, { signal: AbortSignal.timeout(2000) });
  await response.arrayBuffer();
  return response.ok;
}

async function isNodeReady(api: Connection): Promise<boolean> {
  const { spec, status } = await fetchJson<KubeNode>(api, {
    path: `/api/v1/nodes/${nodeName}`,
  });
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  // After a restart, the stored status is still that of the last run.
  const isCurrent = Date.parse(ready?.lastHeartbeatTime ?? '') >= startedAt;
  const isTainted = spec.taints?.some(({ key }) =>
    /\/(not-ready|unreachable)$/.test(key),
  );
  return ready?.status === 'True' && isCurrent && !isTainted;
}

async function startRuntime(programs: Programs): Promise<void> {
  keepRunning(components.containerd(programs, addresses));
  await waitFor('containerd', () => existsSync(containerdSocket));
  await importImages(
    {
      ctr: programs.unpacked('ctr'),
      socket: containerdSocket,
      root: inner.containerd,
    },
    plan.archives,
  );
  log('Images are imported');
}

async function startControlPlane(
  programs: Programs,
  api: Connection,
): Promise<void> {
  keepRunning(components.etcd(programs));
  await waitFor('etcd', () => isHealthy('http://127.0.0.1:2379/health'));
  keepRunning(components.apiServer(programs, addresses));
  await waitForApi(api);
  log('The API server is ready');
  keepRunning(components.controllerManager(programs));
  keepRunning(components.scheduler(programs));
  keepRunning(components.coreDns(programs, addresses));
  await createStorageClasses(api);
  await createDnsService(api, nodeAddress);
  await resetDevicesNamespace(api);
  void enforcePolicies(api, addresses, log);
  void runController(api, loadBalancerController(api, loadBalancerRange), log);
  void runController(api, claimController(api, nodeName), log);
  void runController(api, releaseController(api), log);
}

async function serveCharts(programs: Programs): Promise<void> {
  const charts = await packageCharts(programs.tool('helm'), '/run');
  await once(
    createChartServer(charts).listen(chartPort, nodeAddress),
    'listening',
  );
}

async function serveMirror(programs: Programs): Promise<void> {
  await once(
    createMirrorServer(mirrorFiles(programs)).listen(mirrorPort, nodeAddress),
    'listening',
  );
}

async function waitUntilUsable(api: Connection): Promise<void> {
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([nodeAddress]);
  await waitFor('the node', () => isNodeReady(api));
  await waitFor('kube-proxy', () =>
    isHealthy('http://127.0.0.1:10256/healthz'),
  );
  await waitFor(
    'DNS',
    async () =>
      (await resolver.resolve4('kubernetes.default.svc.cluster.local')).length >
      0,
  );
  await waitFor('the controller manager', async () =>
    Boolean(
      await fetchText(api, {
        path: '/api/v1/namespaces/default/serviceaccounts/default',
      }),
    ),
  );
}

async function main(): Promise<void> {
  const programs = new Programs(plan.cacheDir);
  if (plan.name === 'default') forwardGatewayPort();
  const api = await writeCredentials(addresses);
  await Promise.all([
    startRuntime(programs),
    startControlPlane(programs, api),
    // The second host's pods use the default host's.
    plan.name === 'default' && serveCharts(programs),
    plan.name === 'default' && serveMirror(programs),
  ]);
  keepRunning(components.kubelet(programs, addresses));
  keepRunning(components.kubeProxy(programs, addresses));
  await Promise.all([
    waitUntilUsable(api),
    plan.name === 'default' && installGatewayApi(inner.kubeconfig),
  ]);
  writeText(inner.readyMark, '');
  log('The host is ready');
}

main().catch(error => {
  log(messageOf(error));
  process.exit(1);
});
