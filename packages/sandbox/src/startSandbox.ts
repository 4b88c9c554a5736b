import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { type ImageStore, importImages } from './common/containerd.ts';
import { readText, writeJson } from './common/files.ts';
import { kubeletSettings } from './common/kubelet.ts';
import { lastLines } from './common/run.ts';
import { waitFor } from './common/waitFor.ts';
import { deployGateway } from './gateway/deployGateway.ts';
import { gateway } from './gateway/gateway.ts';
import type { HostName } from './host/addresses.ts';
import { containerdSocket, stateLayout } from './host/layout.ts';
import type { HostPlan } from './host/HostPlan.ts';
import { buildImages } from './images/buildImages.ts';
import { ImageStoreCache } from './images/ImageStoreCache.ts';
import {
  coreDnsImage,
  helmImage,
  kustomizeImage,
  nodeJsImage,
  offeredImages,
  workloadImage,
} from './images/names.ts';
import { pullK3s } from './images/pullK3s.ts';
import { createCgroups, planCgroups } from './machine/cgroups.ts';
import { checkPrerequisites } from './machine/checkPrerequisites.ts';
import { hostLog, launchHost } from './machine/launchHost.ts';
import { machineNames } from './machine/machineNames.ts';
import { checkAddressesAreFree, createNetwork } from './machine/network.ts';
import {
  createRecord,
  identify,
  isAlive,
  isRunning,
  type ProcessIdentity,
  readRecord,
  type RunRecord,
  updateRecord,
} from './machine/runRecord.ts';
import { describeMirror } from './mirror/describeMirror.ts';
import { installPrograms } from './programs/installPrograms.ts';
import { Programs } from './programs/Programs.ts';
import { tearDown } from './stopSandbox.ts';
import type { Sandbox, StartOptions } from './types.ts';

/** Gives the host that already runs from this folder, after clearing what a dead one left. */
async function findRunningHost(
  name: HostName,
  stateDir: string,
): Promise<ProcessIdentity | undefined> {
  const record = readRecord(name);
  if (!record) return undefined;
  // A host whose state folder was deleted under it is of no more use than a dead one.
  const hasLostState =
    record.host && !existsSync(stateLayout(record.stateDir).plan);
  if (!isRunning(record) || hasLostState) {
    await tearDown(name, record);
    return undefined;
  }
  if (record.stateDir !== stateDir || !record.host) {
    throw new Error(
      `Stop the sandbox that runs from ${record.stateDir} first: a machine has room for one.`,
    );
  }
  return record.host;
}

async function waitUntilUsable(
  stateDir: string,
  host: ProcessIdentity,
): Promise<void> {
  const { readyMark, logs } = stateLayout(stateDir);
  await waitFor(
    `the sandbox (see ${logs})`,
    () => existsSync(readyMark) || !isAlive(host),
    600_000,
  );
  if (!isAlive(host)) {
    throw new Error(
      `The sandbox did not start (see ${logs}): ${lastLines(
        readText(hostLog(stateDir)),
        3,
      )}`,
    );
  }
}

async function startHost(
  stateDir: string,
  plan: HostPlan,
): Promise<ProcessIdentity> {
  const { name } = plan;
  await checkAddressesAreFree();
  const record: RunRecord = {
    stateDir,
    cgroups: planCgroups(machineNames[name].sandbox),
    starter: identify(process.pid),
  };
  const { containerd, etcd, kubeconfig } = stateLayout(stateDir);
  const isNew = !existsSync(containerd) && !existsSync(etcd);
  const storeCache = new ImageStoreCache(plan.cacheDir, plan.archives);
  createRecord(name, record);
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    rmSync(stateLayout(stateDir).readyMark, { force: true });
    writeJson(stateLayout(stateDir).plan, plan);
    if (isNew) await storeCache.copyTo(containerd);
    createCgroups(record.cgroups);
    await createNetwork(name);
    record.host = await launchHost(name, record, new Programs(plan.cacheDir));
    updateRecord(name, record);
    await waitUntilUsable(stateDir, record.host);
    if (isNew) await storeCache.keep(containerd);
    // The store is kept before any pod runs from it.
    if (name === 'default') await deployGateway(kubeconfig);
    return record.host;
  } catch (error) {
    await tearDown(name, record);
    throw error;
  }
}

/** The running host's images, reached from the machine through its private `/run`. */
function imageStoreOf(
  host: ProcessIdentity,
  stateDir: string,
  programs: Programs,
): ImageStore {
  const firstProcess = readText(
    `/proc/${host.pid}/task/${host.pid}/children`,
  ).trim();
  return {
    ctr: programs.unpacked('ctr'),
    socket: `/proc/${firstProcess}/root${containerdSocket}`,
    root: stateLayout(stateDir).containerd,
  };
}

/** Resolves once the host is usable, and leaves it running after this process ends. */
export async function startSandbox(options: StartOptions): Promise<Sandbox> {
  const { log, name = 'default', pull = false } = options;
  const cacheDir = resolve(options.cacheDir);
  const stateDir = resolve(options.stateDir);
  await checkPrerequisites();
  const runningHost = await findRunningHost(name, stateDir);
  const { binDir } = await installPrograms({ cacheDir, log });
  const archives = await buildImages(cacheDir, log);

  const label = name === 'default' ? 'sandbox host' : `${name} sandbox host`;
  log(
    runningHost ? `The ${label} is already running` : `Starting the ${label}`,
  );
  const host =
    runningHost ?? (await startHost(stateDir, { name, cacheDir, archives }));
  await waitUntilUsable(stateDir, host);
  const store = imageStoreOf(host, stateDir, new Programs(cacheDir));
  await importImages(store, archives);
  const images = offeredImages();
  if (pull) images.k3s = [await pullK3s(store, log)];

  return {
    kubeconfig: stateLayout(stateDir).kubeconfig,
    binDir,
    workloadImage,
    helmImage,
    kustomizeImage,
    nodeJsImage,
    coreDnsImage,
    k3s: pull ? 'real' : 'stand-in',
    images,
    mirror: await describeMirror(cacheDir),
    kubeletSettings,
    gateway: name === 'default' ? gateway : undefined,
  };
}
