import { existsSync } from 'node:fs';
import { findProgram } from '../common/files.ts';

/** The Debian package of each system program that a small machine may lack. */
const packageOfProgram: Record<string, string> = {
  conntrack: 'conntrack',
  curl: 'curl',
  ip: 'iproute2',
  iptables: 'iptables',
  jq: 'jq',
  mawk: 'mawk',
  mount: 'mount',
  nft: 'nftables',
  openssl: 'openssl',
  setcap: 'libcap2-bin',
  unshare: 'util-linux',
};

export function missingSystemPackages(): string[] {
  return Object.entries(packageOfProgram)
    .filter(([program]) => !findProgram(program))
    .map(([, name]) => name);
}

export function findConda(): string {
  // A shell set up for conda may have only a function of that name, and these variables.
  const path = [
    ...['micromamba', 'mamba', 'conda'].map(findProgram),
    process.env.MAMBA_EXE,
    process.env.CONDA_EXE,
  ].find(candidate => candidate && existsSync(candidate));
  if (!path) {
    throw new Error(
      'Install micromamba, mamba or conda: the sandbox takes Kubernetes from conda-forge.',
    );
  }
  return path;
}

export function findApt(): string {
  const path = findProgram('apt-get');
  if (!path) {
    throw new Error(
      'Use Debian or Ubuntu, or pass --context NAME to use your own cluster: the sandbox needs apt-get.',
    );
  }
  return path;
}
