import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, KubeObject, manifest, ObjectName } from '../kube/objects';
import { sleep } from '../util/timing';

interface Lease extends KubeObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
  };
}

export interface LeaderLeaseOptions {
  client: KubeClient;
  lease: ObjectName;
  identity: string;
  /** Does the leader's work, and resolves once it has stopped after `signal` aborts. */
  lead(signal: AbortSignal): Promise<void>;
  /** Called after each attempt, with its error if it had one. */
  onAttempt(error: Error | undefined): void;
  durationSeconds?: number;
}

const RELEASE_TIMEOUT_MS = 2_000;

/** A Lease wants microseconds. */
function microTime(): string {
  return new Date().toISOString().replace('Z', '000Z');
}

/** Picks one of several backends with a Lease. Each backend times the Lease by its own clock, so their clocks may differ. */
export class LeaderLease {
  private readonly durationSeconds: number;
  private seen?: { version: string; at: number };

  constructor(private readonly options: LeaderLeaseOptions) {
    this.durationSeconds = options.durationSeconds ?? 15;
  }

  /** Competes, and leads while it holds the Lease, until `signal` aborts. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const startedAt = performance.now();
      if (await this.attempt(signal)) {
        await this.leadUntilLost(signal, startedAt);
      } else {
        await sleep((this.durationSeconds * 1000) / 15, signal);
      }
    }
  }

  private async leadUntilLost(
    stop: AbortSignal,
    acquiredAt: number,
  ): Promise<void> {
    const lost = new AbortController();
    const term = AbortSignal.any([stop, lost.signal]);
    // Work ends well before another backend may take over.
    const giveUpAfter = (renewedAt: number): NodeJS.Timeout =>
      setTimeout(
        () => lost.abort(),
        renewedAt + (this.durationSeconds * 2000) / 3 - performance.now(),
      );
    let deadline = giveUpAfter(acquiredAt);
    const work = this.options.lead(term);
    while (!term.aborted) {
      await sleep((this.durationSeconds * 2000) / 15, term);
      const startedAt = performance.now();
      const held = await this.attempt(term);
      if (held) {
        clearTimeout(deadline);
        deadline = giveUpAfter(startedAt);
      } else if (held === false) {
        lost.abort();
      }
    }
    clearTimeout(deadline);
    await work;
    if (stop.aborted) {
      await this.release();
    }
  }

  /** Whether we now hold the Lease, or undefined if that could not be learnt. */
  private async attempt(signal: AbortSignal): Promise<boolean | undefined> {
    try {
      const held = await this.acquireOrRenew(
        this.options.client.withSignal(signal),
      );
      this.options.onAttempt(undefined);
      return held;
    } catch (error) {
      if (!signal.aborted) {
        this.options.onAttempt(error as Error);
      }
      return undefined;
    }
  }

  private async acquireOrRenew(client: KubeClient): Promise<boolean> {
    const { lease: name, identity } = this.options;
    const lease = await client.get<Lease>(Kinds.Lease, name);
    const ours = lease?.spec?.holderIdentity === identity;
    if (lease && !ours && this.isHeld(lease)) {
      return false;
    }
    const now = microTime();
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: this.durationSeconds,
      acquireTime: ours ? lease.spec?.acquireTime : now,
      renewTime: now,
    };
    const next = manifest(
      Kinds.Lease,
      { ...name, resourceVersion: lease?.metadata.resourceVersion },
      { spec },
    );
    return Boolean(
      await ignoreStatus(
        409,
        lease ? client.replace(next) : client.create(next),
      ),
    );
  }

  private isHeld({ metadata, spec }: Lease): boolean {
    if (this.seen?.version !== metadata.resourceVersion) {
      this.seen = { version: metadata.resourceVersion, at: performance.now() };
    }
    return (
      Boolean(spec?.holderIdentity) &&
      performance.now() - this.seen.at <
        (spec?.leaseDurationSeconds ?? 0) * 1000
    );
  }

  /** Lets the next backend start at once. If this fails, the Lease runs out instead. */
  private async release(): Promise<void> {
    const { lease: name, identity } = this.options;
    const client = this.options.client.withSignal(
      AbortSignal.timeout(RELEASE_TIMEOUT_MS),
    );
    try {
      const lease = await client.get<Lease>(Kinds.Lease, name);
      if (lease?.spec?.holderIdentity === identity) {
        await client.replace(
          manifest(
            Kinds.Lease,
            { ...name, resourceVersion: lease.metadata.resourceVersion },
            { spec: {} },
          ),
        );
      }
    } catch (error) {
      this.options.onAttempt(error as Error);
    }
  }
}
