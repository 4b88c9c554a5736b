import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText, sha256, writeText } from './files.ts';
import { run } from './run.ts';

export interface ContainerdSettings {
  root: string;
  /** A short path on a temporary file system, since it holds the socket. */
  state: string;
  pauseImage: string;
  cniBinDir: string;
  cniConfigDir: string;
}

export function containerdConfig(settings: ContainerdSettings): string {
  const quote = JSON.stringify;
  return `version = 2
root = ${quote(settings.root)}
state = ${quote(settings.state)}
disabled_plugins = [
  "io.containerd.internal.v1.opt",
  "io.containerd.snapshotter.v1.aufs",
  "io.containerd.snapshotter.v1.zfs",
]

[grpc]
address = ${quote(join(settings.state, 'containerd.sock'))}

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = ${quote(settings.pauseImage)}
restrict_oom_score_adj = true
disable_hugetlb_controller = true
disable_apparmor = true

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = ${quote(settings.cniBinDir)}
conf_dir = ${quote(settings.cniConfigDir)}
`;
}

export interface ImageStore {
  ctr: string;
  socket: string;
  /** containerd's root folder. What was imported is noted there, so that both are lost together. */
  root: string;
}

export function ctr(store: ImageStore, args: string[]): Promise<string> {
  return run(
    store.ctr,
    ['--address', store.socket, '--namespace', 'k8s.io', ...args],
    { timeoutMs: 900_000 },
  );
}

/** A `ctr` that an earlier start left behind may make the same image meanwhile. A second import updates it. */
export async function importArchive(
  store: ImageStore,
  path: string,
): Promise<void> {
  const args = ['images', 'import', path];
  await ctr(store, args).catch(error =>
    String(error).includes('already exists')
      ? ctr(store, args)
      : Promise.reject(error),
  );
}

export interface ImageArchive {
  name: string;
  /** Its file name changes whenever its content does. */
  path: string;
}

/** Imports the archives that the store lacks, or holds in another build. */
export async function importImages(
  store: ImageStore,
  archives: ImageArchive[],
): Promise<void> {
  const held = (await ctr(store, ['images', 'list', '--quiet'])).split('\n');
  await Promise.all(
    archives.map(async ({ name, path }) => {
      const note = join(store.root, 'imported', sha256(name));
      if (
        held.includes(name) &&
        existsSync(note) &&
        readText(note) === basename(path)
      )
        return;
      await importArchive(store, path);
      writeText(note, basename(path));
    }),
  );
}
