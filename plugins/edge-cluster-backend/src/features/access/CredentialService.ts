import { NotAllowedError } from '@backstage/errors';
import type {
  Credential,
  CredentialPage,
  CredentialQuery,
  RevokedCredentials,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import type { FoundCluster } from '../../api/ClusterDirectory';
import { noteChange } from '../../api/noteChange';
import { fieldsOf, type Listing, pager } from '../../api/paginate';
import type { ServiceParts } from '../../api/ServiceParts';
import type { TenantAccess } from '../../api/TenantAccess';
import type { KubeClient } from '../../kube/KubeClient';
import { isAdmin } from '../../model/accessRules';
import { selects } from '../../model/revocations';
import { listJoinTokens } from '../../tenant/joinTokens';
import { inParallel } from '../../util/inParallel';
import { deadline } from '../../util/timing';
import { listGrants } from './credentials/grants';
import {
  heldCredentials,
  revokeCredentials,
} from './credentials/heldCredentials';
import { revokeNowOrLater } from './revoke';

/** docs/limits.md states these. After `requestMs`, the clusters that are left count as out of reach. */
const LIMITS = { atOnce: 32, tenantMs: 10_000, requestMs: 60_000 };

const LISTING: Listing<Credential> = {
  key: ({ cluster, id }) => `${cluster} ${id}`,
  fields: fieldsOf('cluster', 'kind', 'id', 'role', 'createdAt', 'expiresAt'),
};

/** A bare name may be a service's subject or a user's name. */
function spellingsOf(subject: string): string[] {
  const given = subject.toLowerCase();
  const name = given.replace(/^user:/, '');
  const user = `user:${name.includes('/') ? '' : 'default/'}${name}`;
  return [...new Set([given, user])];
}

/** One user's or service's credentials in all clusters, for admins. */
export class CredentialService {
  constructor(
    private readonly parts: ServiceParts & { access: TenantAccess },
  ) {}

  mayOffboard({ memberships }: Caller): boolean {
    return isAdmin(this.parts.settings, memberships);
  }

  async list(
    caller: Caller,
    { subject, ...query }: CredentialQuery,
  ): Promise<CredentialPage> {
    const pageOf = pager(LISTING, query);
    const credentials: Credential[] = [];
    const unreachedClusters: string[] = [];
    await this.inEachCluster(caller, async (found, signal) => {
      await this.visit(found, signal, client =>
        heldBy(client, found, spellingsOf(subject)),
      ).then(
        held => credentials.push(...held),
        () => unreachedClusters.push(found.cluster.name),
      );
    });
    return {
      ...pageOf(credentials),
      unreachedClusters: unreachedClusters.sort(),
      unavailableHosts: this.unlistedHosts(),
    };
  }

  async revoke(caller: Caller, subject: string): Promise<RevokedCredentials> {
    const subjects = spellingsOf(subject);
    const pendingClusters: string[] = [];
    const stillNamedIn: string[] = [];
    const unavailableHosts = new Set(this.unlistedHosts());
    let revoked = 0;
    await this.inEachCluster(caller, async (found, signal) => {
      const { name, host, owner, access = [] } = found.cluster;
      const named = [owner, ...access.map(entry => entry.subject)];
      if (named.some(ref => subjects.includes(ref))) {
        stillNamedIn.push(name);
      }
      const now = this.visit(found, signal, async client => {
        const held = await heldBy(client, found, subjects);
        await revokeCredentials(client, held);
        return held.length;
      });
      try {
        const count = await revokeNowOrLater(found, { subjects }, now);
        if (count === undefined) {
          pendingClusters.push(name);
        } else if (count > 0) {
          revoked += count;
          await noteChange(caller, found, {
            reason: 'AccessRevoked',
            did: `revoked the ${count} credentials of ${subject}`,
          });
        }
      } catch {
        unavailableHosts.add(host);
      }
    });
    caller.auditNotes.change = `revoked ${revoked} credentials of ${subject}, and left word for ${pendingClusters.length} clusters`;
    delete caller.auditNotes.clusterId;
    return {
      revoked,
      pendingClusters: pendingClusters.sort(),
      stillNamedIn: stillNamedIn.sort(),
      unavailableHosts: [...unavailableHosts],
    };
  }

  private unlistedHosts(): string[] {
    return [...this.parts.hosts.values()]
      .filter(({ clusters }) => clusters.error)
      .map(({ name }) => name);
  }

  /** Runs `work` for each cluster that has been up, is not being deleted, and that the permission policy lets the caller change. */
  private async inEachCluster(
    caller: Caller,
    work: (found: FoundCluster, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    if (!this.mayOffboard(caller)) {
      throw new NotAllowedError(
        `${caller.ref} may not manage credentials in all clusters: only admins may`,
      );
    }
    const rightsFor = await this.parts.authorizer.ask(caller, 'update');
    const signal = deadline(LIMITS.requestMs, 'its turn did not come');
    const clusters = (await this.parts.directory.all()).filter(
      ({ cluster, object }) =>
        cluster.status.apiFirstUpAt &&
        rightsFor(cluster).may('update') &&
        (!object.metadata.deletionTimestamp || cluster.deletionProtection),
    );
    await inParallel(clusters, LIMITS.atOnce, found => work(found, signal));
  }

  private visit<T>(
    found: FoundCluster,
    request: AbortSignal,
    work: (client: KubeClient) => Promise<T>,
  ): Promise<T> {
    const slow = deadline(LIMITS.tenantMs, 'it is slow');
    const signal = AbortSignal.any([request, slow]);
    return this.parts.access.connect(found, ({ client }) =>
      work(client.withSignal(signal)),
    );
  }
}

async function heldBy(
  client: KubeClient,
  { cluster }: FoundCluster,
  subjects: string[],
): Promise<Credential[]> {
  const [grants, tokens] = await Promise.all([
    listGrants(client),
    listJoinTokens(client),
  ]);
  return heldCredentials(grants, tokens)
    .filter(credential => selects({ subjects }, credential))
    .map(({ holder: _holder, scope: _scope, ...credential }) => ({
      cluster: cluster.name,
      ...credential,
    }));
}
