import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../common/files.ts';
import type { Programs } from '../programs/Programs.ts';
import { kubernetesVersions, standInVersion } from '../programs/versions.ts';
import { sourceDir } from '../sourceDir.ts';

/** A file of the mirror: some text, and then a program. */
export interface MirrorFile {
  /** Its path under the mirror, as on the official sites. */
  file: string;
  header: string;
  program: string;
}

const [architecture, k3sName] =
  process.arch === 'arm64' ? ['arm64', 'k3s-arm64'] : ['amd64', 'k3s'];

export function mirrorFiles(programs: Programs): MirrorFile[] {
  const k3sProgram = readText(join(sourceDir, 'devices/root/k3sProgram.sh'));
  return kubernetesVersions.flatMap(version => [
    ...['kubeadm', 'kubelet'].map(name => ({
      file: `v${version}/bin/linux/${architecture}/${name}`,
      header: '',
      program: programs.kubernetes(name, version),
    })),
    {
      file: `${standInVersion(version)}/${k3sName}`,
      header: k3sProgram.replace('@VERSION@', standInVersion(version)),
      program: programs.kubernetes('kubelet', version),
    },
  ]);
}

export async function* contentOf({
  header,
  program,
}: MirrorFile): AsyncGenerator<Buffer> {
  yield Buffer.from(header);
  yield* createReadStream(program);
}
