import { rmSync } from 'node:fs';
import { TEST_BACKEND_PORT } from './addresses.ts';
import { isFree } from './checkMachine.ts';
import { HostAccount } from './HostAccount.ts';
import { waitForDeletions } from './readiness.ts';
import { writeConfig, writeDevEnv } from './stackFiles.ts';
import type { StackState } from './StackState.ts';
import { ensureBucket } from './store.ts';

/**
 * Backends for the test files that restart theirs. They share the stack's host and store.
 * Each has its own port, database, system namespace, Lease and bucket, and the file that borrows it starts it.
 */
export class TestBackends {
  readonly #stack: StackState;
  readonly #free: StackState[];
  readonly #accounts = new Map<StackState, HostAccount>();

  constructor(stack: StackState) {
    this.#stack = stack;
    this.#free = stack.testBackends;
  }

  async lend<Result>(
    work: (backend: StackState) => Promise<Result>,
  ): Promise<Result> {
    const backend = this.#free.shift();
    if (!backend) {
      throw new Error('Every test backend is in use.');
    }
    try {
      if (!this.#accounts.has(backend)) {
        this.#accounts.set(backend, await this.#prepare(backend));
      }
      return await work(backend);
    } finally {
      this.#free.unshift(backend);
    }
  }

  /** Takes the accounts off the host, once their clusters are gone. */
  async remove(): Promise<void> {
    await Promise.all(
      [...this.#accounts].map(async ([state, account]) => {
        if (state.backend.isRunning()) {
          await waitForDeletions(state);
          await account.deleteClusters();
          await state.backend.stop(0);
          await account.remove();
        }
      }),
    );
  }

  async stop(): Promise<void> {
    await Promise.all(
      this.#stack.testBackends.map(({ backend }) => backend.stop(0)),
    );
  }

  async #prepare(state: StackState): Promise<HostAccount> {
    const record = this.#stack.record();
    if (!record?.hosts) {
      throw new Error('Run ./dev start: the stack has stopped.');
    }
    const index = this.#stack.testBackends.findIndex(
      ({ dir }) => dir === state.dir,
    );
    const port = TEST_BACKEND_PORT + index;
    const namespace = `edge-cluster-test-${index + 1}`;
    // A run that was killed leaves it running.
    await state.backend.stop(0);
    rmSync(state.dir, { recursive: true, force: true });
    if (!(await isFree(port))) {
      throw new Error(`Free port ${port}, which a test backend needs.`);
    }
    const account = new HostAccount(namespace, record.hosts.default, state);
    await Promise.all([account.create(), ensureBucket(this.#stack, namespace)]);
    state.useServiceToken(this.#stack.serviceToken());
    const target = { ...record.target, namespace, port, bucket: namespace };
    const hosts = {
      default: {
        ...record.hosts.default,
        backendKubeconfig: account.kubeconfig,
      },
    };
    writeConfig(state, { ...record, target }, hosts);
    writeDevEnv(state, hosts);
    return account;
  }
}
