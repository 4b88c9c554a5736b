import type { NameClaim, NameClaimStore } from './database/NameClaimStore';
import { errorMessage } from '../util/errorMessage';
import type { Host } from './Host';

// Longer than a create can take, so that a claim without an object is known to be abandoned.
const PENDING_MS = 60_000;

/** Keeps each cluster name on one host. On that host, its API server keeps it to one object. */
export class NameClaims {
  constructor(
    private readonly store: NameClaimStore,
    private readonly hosts: ReadonlyMap<string, Host>,
  ) {}

  /** The host that has, or is about to have, a cluster of this name. */
  async holder(name: string): Promise<Host | undefined> {
    const claim = await this.store.get(name);
    return claim && this.hosts.get(claim.host);
  }

  /** All that is known of the clusters on hosts which this replica has never listed. */
  async onUnlistedHosts(): Promise<NameClaim[]> {
    const unlisted = [...this.hosts.values()].filter(
      host => !host.clusters.hasListed,
    );
    return (
      await Promise.all(unlisted.map(({ name }) => this.store.listOn(name)))
    ).flat();
  }

  /** A host that cannot be listed, and whose names the database may have lost. */
  async unaccountedHost(): Promise<Host | undefined> {
    for (const host of this.hosts.values()) {
      if (
        !host.clusters.hasListed &&
        (await this.store.listOn(host.name)).length === 0
      ) {
        return host;
      }
    }
    return undefined;
  }

  /**
   * Claims the name for `host`, and returns the name of the host that then has it.
   * `uid` is that of the object, if it exists already.
   */
  async claim(
    name: string,
    host: Host,
    { uid = '', owner }: { uid?: string; owner: string },
  ): Promise<string> {
    const claim = { name, host: host.name, uid, owner, claimed_at: Date.now() };
    const existing = await this.store.get(name);
    if (!existing) {
      await this.store.insertIfFree(claim);
    } else if (
      existing.host === host.name &&
      uid !== '' &&
      existing.uid === uid &&
      existing.owner === owner
    ) {
      return host.name;
    } else if (
      existing.host === host.name ||
      (await this.isAbandoned(existing))
    ) {
      await this.store.replace(existing, claim);
    }
    return (
      (await this.store.get(name))?.host ??
      this.claim(name, host, { uid, owner })
    );
  }

  /** Takes the name from one host for another, whether or not the first still has an object of that name. */
  async handOver(
    name: string,
    from: Host,
    to: Host,
    uid: string = '',
  ): Promise<void> {
    const existing = await this.store.get(name);
    if (existing?.host === from.name) {
      await this.store.replace(existing, {
        ...existing,
        host: to.name,
        uid,
        claimed_at: Date.now(),
      });
    }
  }

  /** Gives up a claim whose object was never made. */
  async withdraw(name: string, host: Host): Promise<void> {
    await this.store.remove({ name, host: host.name, uid: '' });
  }

  /** Frees the names of clusters as they go. The reconciler claims those that come, which rebuilds a lost table. */
  follow(host: Host): void {
    const report = (error: unknown): void =>
      host.logger.warn(`Cannot free a cluster's name: ${errorMessage(error)}`);
    host.subscribe({
      onClusterChange: (before, after) => {
        if (before && !after) {
          this.store
            .remove({ name: before.metadata.name, uid: before.metadata.uid })
            .catch(report);
        }
      },
      onListed: () => {
        this.freeAbandoned(host).catch(report);
      },
    });
  }

  private async freeAbandoned(host: Host): Promise<void> {
    for (const claim of await this.store.listOn(host.name)) {
      if (!host.cached(claim.name) && (await this.isAbandoned(claim))) {
        await this.store.remove(claim);
      }
    }
  }

  /** A host that cannot be asked keeps its names. One that has left the config does not. */
  private async isAbandoned(claim: NameClaim): Promise<boolean> {
    const host = this.hosts.get(claim.host);
    if (!host) {
      return true;
    }
    const pending =
      claim.uid === '' && Date.now() - claim.claimed_at < PENDING_MS;
    return !pending && !host.clusters.error && !(await host.fetch(claim.name));
  }
}
