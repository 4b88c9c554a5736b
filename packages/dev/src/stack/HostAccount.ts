import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  accountKubeconfig,
  hostKubectl,
  type HostKubectl,
} from './hostKubectl.ts';
import type { StackState } from './StackState.ts';
import type { Host } from './startHost.ts';
import { writePrivate } from '../system/files.ts';
import { inRepo, repoRoot } from '../system/paths.ts';
import { mustReplace } from '../install/editText.ts';

/** The files of deploy/, with names that do not clash with those of the stack's own backend. */
function renamedManifests(name: string): string {
  const manifests = ['rbac.yaml', 'admission-policy.yaml']
    .map(file => readFileSync(inRepo('deploy', file), 'utf8'))
    .join('---\n');
  return mustReplace(
    manifests,
    /edge-cluster-system|(?<=[nN]ame: |edge-cluster-system:)edge-cluster/g,
    name,
  );
}

/**
 * What a further backend has on the stack's host. With a system namespace of its own,
 * it has its own Lease and clusters, so neither backend does the other's work.
 */
export class HostAccount {
  readonly namespace: string;
  readonly kubeconfig: string;
  readonly #manifests: string;
  readonly #kubectl: HostKubectl;

  constructor(name: string, host: Host, state: StackState) {
    this.namespace = name;
    this.kubeconfig = join(state.dir, 'run', 'backend.kubeconfig');
    this.#manifests = join(state.dir, 'run', 'account.yaml');
    this.#kubectl = hostKubectl(host, state);
  }

  async create(): Promise<void> {
    writePrivate(this.#manifests, renamedManifests(this.namespace));
    await this.#kubectl('apply', this.#filenameFlag());
    writePrivate(
      this.kubeconfig,
      await accountKubeconfig(this.#kubectl, this.namespace, this.namespace),
    );
  }

  /** Needs the backend running. It also takes those that an interrupted run has left. */
  async deleteClusters(): Promise<void> {
    await this.#kubectl(
      ...['delete', 'edgeclusters.edgecluster.dev', '--all'],
      `--namespace=${this.namespace}`,
    );
  }

  async remove(): Promise<void> {
    await this.#kubectl('delete', this.#filenameFlag());
  }

  /** Relative, since kubectl would split the checkout's path at a comma. */
  #filenameFlag(): string {
    return `--filename=${relative(repoRoot(), this.#manifests)}`;
  }
}
