import type { NameClaim, NameClaimStore } from './database/NameClaimStore';
import { errorMessage } from '../util/errorMessage';
import type { Host } from './Host';

// Longer than a create can take, so that a claim without an object is known to be abandoned.
const PENDING_MS = 60_000;

/** Keeps each cluster name on one host. Within a host, the API server keeps names unique. */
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

  /** The claims on hosts that this replica has never listed: all that is known of their clusters. */
  async onUnlistedHosts(): Promise<NameClaim[]> {
    const unlisted = [...this.hosts.values()].filter(
      host => !host.clusters.hasListed,
    );
    const claims = unlisted.map(({ name }) => this.store.listOn(name));
    return (await Promise.all(claims)).flat();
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

  /** Moves a name's claim to another host, even if the first still has an object of that name. */
  async handOver(
    name: string,
    from: Host,
    to: Host,
    uid: string = '',
  ): Promise<void> {
    const existing = await this.store.get(name);
    if (existing?.host === from.name) {
      const changes = { host: to.name, uid, claimed_at: Date.now() };
      await this.store.replace(existing, { ...existing, ...changes });
    }
  }

  /** Gives up a claim whose object was never made. */
  async withdraw(name: string, host: Host): Promise<void> {
    await this.store.remove({ name, host: host.name, uid: '' });
  }

  /** Frees the names of deleted clusters. The reconciler claims the others, which rebuilds a lost table. */
  follow(host: Host): void {
    const report = (error: unknown): void =>
      host.logger.warn(`Cannot free a cluster's name: ${errorMessage(error)}`);
    host.subscribe({
      onClusterChange: (before, after) => {
        if (before && !after) {
          const { name, uid } = before.metadata;
          this.store.remove({ name, uid }).catch(report);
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

  /** An unreachable host keeps its names. A host that was removed from the config loses them. */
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
