import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  ctr,
  type ImageArchive,
  type ImageStore,
} from '../common/containerd.ts';
import { realK3sVersion } from '../programs/versions.ts';
import type { K3sVersion, Log } from '../types.ts';
import { extendImage } from './extendImage.ts';
import { etcdImage, registry, workloadImage } from './names.ts';
import { archiveEntries, carriedImagesDir } from './parts.ts';

const tag = realK3sVersion.replace('+', '-');
const k3sImage = `docker.io/rancher/k3s:${tag}`;
const k3sPauseImage = 'docker.io/rancher/mirrored-pause:3.6';
const workerImage = `${registry}/k3s-worker:${tag}`;

// Comes before /bin/k3s on PATH. A worker can reach no registry, and k3s imports from this folder.
const launcher = `#!/bin/sh
mkdir -p /var/lib/rancher/k3s/agent/images
cp ${carriedImagesDir}/*.tar /var/lib/rancher/k3s/agent/images
exec /bin/k3s "$@"
`;

async function buildWorker(store: ImageStore, workDir: string): Promise<void> {
  const carried: ImageArchive[] = [
    { name: k3sPauseImage, path: join(workDir, 'pause.tar') },
    { name: workloadImage, path: join(workDir, 'workload.tar') },
  ];
  for (const { name, path } of carried)
    await ctr(store, ['images', 'export', path, name]);
  const entries = {
    ...archiveEntries(carriedImagesDir, carried),
    '/usr/local/bin/k3s': { text: launcher, mode: 0o755 },
  };
  await extendImage(
    store,
    { base: k3sImage, name: workerImage, entries },
    workDir,
  );
}

/** Fetches the real k3s. `ctr` does the fetching itself, outside the seal, and hands the layers in. */
export async function pullK3s(
  store: ImageStore,
  log: Log,
): Promise<K3sVersion> {
  const held = (await ctr(store, ['images', 'list', '--quiet'])).split('\n');
  for (const image of [k3sImage, k3sPauseImage].filter(
    name => !held.includes(name),
  )) {
    log(`Pulling ${image}`);
    await ctr(store, ['images', 'pull', image]);
  }
  if (!held.includes(workerImage)) {
    const workDir = await mkdtemp(join(tmpdir(), 'edge-cluster-'));
    await buildWorker(store, workDir).finally(() =>
      rm(workDir, { recursive: true, force: true }),
    );
  }
  return {
    version: realK3sVersion,
    images: {
      server: k3sImage,
      worker: workerImage,
      datastore: etcdImage,
      busybox: workloadImage,
    },
  };
}
