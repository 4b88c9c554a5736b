import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import {
  IssuedKubeconfig,
  KubeconfigGrant,
  kubeconfigRequestSchema,
  ListQuery,
  OidcKubeconfig,
  Page,
  parseDurationSeconds,
  parseInput,
  type Revocation,
  RevokedKubeconfigs,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { MIN_TOKEN_SECONDS } from '../../config/readSettings';
import { oidcKubeconfig } from '../../distributions/common/oidc';
import type { KubeClient } from '../../kube/KubeClient';
import { kubeconfigText } from '../../kube/kubeconfigText';
import { describeScope } from '../../model/accessRules';
import {
  heldCredentials,
  revokeCredentials,
} from './credentials/heldCredentials';
import {
  findGrant,
  Grant,
  hasExpired,
  isGrantId,
  listGrants,
  revokeGrant,
  toKubeconfigGrant,
} from './credentials/grants';
import type { Caller } from '../../api/authorization/Caller';
import { grantToCaller } from './credentials/issueCredential';
import { noteChange } from '../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../api/paginate';
import { revokeNowOrLater } from './revoke';
import type { TenantAccess } from '../../api/TenantAccess';

const MAX_PER_HOLDER = 100;

const GRANTS: Listing<KubeconfigGrant> = {
  key: row => row.id,
  fields: fieldsOf('id', 'issuedTo', 'role', 'createdAt', 'expiresAt'),
  alsoSearch: row => row.namespaces ?? [],
};

function isLiveKubeconfig(grant: Grant): boolean {
  return grant.purpose === 'kubeconfig' && !hasExpired(grant);
}

async function liveKubeconfigs(client: KubeClient): Promise<Grant[]> {
  return (await listGrants(client)).filter(isLiveKubeconfig);
}

/** Personal kubeconfigs. Everyone sees and revokes their own, and whoever may change the cluster all of them. */
export class KubeconfigService {
  constructor(private readonly access: TenantAccess) {}

  async issue(
    caller: Caller,
    name: string,
    body: unknown,
  ): Promise<IssuedKubeconfig> {
    const { ttl, ...asked } = parseInput(
      kubeconfigRequestSchema,
      body,
      'kubeconfig request',
    );
    const lifeSeconds = this.lifeSeconds(ttl);
    const admitted = await this.access.admit(caller, name, 'kubeconfig');
    const scope = admitted.standing.scopeFor(asked);
    return this.access.withSession(admitted, async inside => {
      const { client, serverCa, cluster } = inside;
      const own = (await liveKubeconfigs(client)).filter(
        ({ holder }) => holder.ref === caller.ref,
      );
      if (own.length >= MAX_PER_HOLDER) {
        throw new ConflictError(
          `${caller.ref} has ${MAX_PER_HOLDER} kubeconfigs for "${name}". Revoke one first.`,
        );
      }
      const grant = await grantToCaller(
        inside,
        { scope, purpose: 'kubeconfig' },
        lifeSeconds,
      );
      await noteChange(caller, inside, {
        reason: 'KubeconfigIssued',
        did: `got the kubeconfig ${grant.id} (${describeScope(
          scope,
        )}), which expires at ${grant.expiresAt}`,
      });
      const kubeconfig = kubeconfigText({
        server: String(cluster.status.endpoint),
        ca: { pem: serverCa },
        user: { token: grant.token },
        // Unique, so that files can be merged.
        clusterName: `${name}-${cluster.id}`,
        contextName: `${name}-${scope.role}-${grant.id.slice(0, 8)}`,
        namespace: scope.namespaces?.[0],
      });
      return { ...toKubeconfigGrant(grant), kubeconfig };
    });
  }

  withoutSecret(caller: Caller, name: string): Promise<OidcKubeconfig> {
    return this.access.inside(caller, name, 'kubeconfig', async inside => {
      const kubeconfig = oidcKubeconfig(inside.plan(), {
        endpoint: String(inside.cluster.status.endpoint),
        serverCa: inside.serverCa,
      });
      if (!kubeconfig) {
        throw new NotFoundError(
          `The profile of the cluster "${name}" has no OIDC issuer`,
        );
      }
      return { kubeconfig };
    });
  }

  async list(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<KubeconfigGrant>> {
    const cut = pager(GRANTS, query);
    const admitted = await this.access.admit(
      caller,
      name,
      'kubeconfig',
      'update',
    );
    const seesAll = admitted.standing.may('update');
    const grants = await this.access.withSession(admitted, ({ client }) =>
      liveKubeconfigs(client),
    );
    return cut(
      grants
        .filter(({ holder }) => seesAll || holder.ref === caller.ref)
        .map(toKubeconfigGrant),
    );
  }

  async revoke(caller: Caller, name: string, id: string): Promise<Revocation> {
    const admitted = await this.access.admit(
      caller,
      name,
      'kubeconfig',
      'update',
    );
    const { standing } = admitted;
    const missing = new NotFoundError(
      `The cluster "${name}" has no such kubeconfig`,
    );
    if (!isGrantId(id)) {
      throw missing;
    }
    const grant = await revokeNowOrLater(
      admitted,
      {
        kind: 'Kubeconfig',
        id,
        ...(!standing.may('update') && { subjects: [caller.ref] }),
      },
      this.access.withSession(admitted, async ({ client }) => {
        const found = await findGrant(client, id);
        if (!found || !isLiveKubeconfig(found)) {
          throw missing;
        }
        if (found.holder.ref !== caller.ref) {
          standing.assert('update', `revoke others' kubeconfigs for "${name}"`);
        }
        await revokeGrant(client, id);
        return found;
      }),
    );
    await noteChange(caller, admitted, {
      reason: 'KubeconfigRevoked',
      did: grant
        ? `revoked the kubeconfig ${id} of ${grant.holder.ref}`
        : `asked to revoke the kubeconfig ${id} when the cluster returns`,
    });
    return { pending: !grant };
  }

  async revokeAll(caller: Caller, name: string): Promise<RevokedKubeconfigs> {
    const admitted = await this.access.admit(caller, name, 'update');
    const revoked = await revokeNowOrLater(
      admitted,
      { kind: 'Kubeconfig' },
      this.access.withSession(admitted, async ({ client }) => {
        const grants = await liveKubeconfigs(client);
        await revokeCredentials(client, heldCredentials(grants, []));
        return grants.length;
      }),
    );
    const pending = revoked === undefined;
    await noteChange(caller, admitted, {
      reason: 'KubeconfigRevoked',
      did: pending
        ? 'asked to revoke every kubeconfig when the cluster returns'
        : `revoked every kubeconfig (${revoked})`,
    });
    return { revoked: revoked ?? 0, pending };
  }

  private lifeSeconds(ttl?: string): number {
    const { defaultKubeconfigTtl, maxKubeconfigTtl } =
      this.access.settings.limits;
    const seconds = Number(parseDurationSeconds(ttl ?? defaultKubeconfigTtl));
    if (
      seconds < MIN_TOKEN_SECONDS ||
      seconds > Number(parseDurationSeconds(maxKubeconfigTtl))
    ) {
      throw new InputError(
        `Invalid kubeconfig request. ttl: must be from 10m to ${maxKubeconfigTtl}`,
      );
    }
    return seconds;
  }
}
