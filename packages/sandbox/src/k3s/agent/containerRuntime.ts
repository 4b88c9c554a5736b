import { existsSync, readdirSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { containerdConfig, importArchive } from '../../common/containerd.ts';
import { sha256, writeText } from '../../common/files.ts';
import { waitFor } from '../../common/waitFor.ts';
import { pauseImage } from '../../images/names.ts';
import { standInImagesDir } from '../imageLayout.ts';
import type { Options } from '../Options.ts';
import { startPart } from '../runtime.ts';

const stateDir = '/run/k3s/containerd';
export const containerdSocket = `${stateDir}/containerd.sock`;

const overlayFsType = 0x794c7630;

export function cniConfigDir(agentDir: string): string {
  return join(agentDir, 'etc/cni/net.d');
}

function archivesIn(dir: string): string[] {
  const names = existsSync(dir) ? readdirSync(dir) : [];
  return names
    .filter(name => name.endsWith('.tar'))
    .map(name => join(dir, name));
}

/** Starts containerd, and imports the stand-in's own images and those in `DATA/agent/images`. */
export async function startContainerRuntime(
  options: Options,
  agentDir: string,
): Promise<void> {
  if (statfsSync(agentDir).type === overlayFsType) {
    throw new Error(
      `${agentDir} must be on a volume: the overlayfs snapshotter cannot work on an overlay`,
    );
  }
  const root = join(agentDir, 'containerd');
  const config = containerdConfig({
    root,
    state: stateDir,
    pauseImage: options.text('pause-image') ?? pauseImage,
    cniBinDir: '/bin',
    cniConfigDir: cniConfigDir(agentDir),
  });
  // Both are left by an earlier start, and would pass for this one's.
  rmSync(containerdSocket, { force: true });
  rmSync(cniConfigDir(agentDir), { recursive: true, force: true });
  const configPath = writeText(
    join(agentDir, 'etc/containerd/config.toml'),
    config,
  );
  startPart('/bin/containerd', ['--config', configPath, '--log-level', 'warn']);
  await waitFor('containerd', () => existsSync(containerdSocket));

  const store = { ctr: '/bin/ctr', socket: containerdSocket, root };
  await Promise.all(
    [standInImagesDir, join(agentDir, 'images')]
      .flatMap(archivesIn)
      .map(async archive => {
        const note = join(root, 'imported', sha256(archive));
        if (existsSync(note)) return;
        await importArchive(store, archive);
        writeText(note, archive);
      }),
  );
}
