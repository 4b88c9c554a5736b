import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import {
  IssuedJoinToken,
  JoinToken,
  JoinTokenRequest,
  joinTokenRequestSchema,
  ListQuery,
  Page,
  parseDurationSeconds,
  parseInput,
  type Revocation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { distributionOf } from '../../../distributions';
import { hasExternalCloudProvider } from '../../../distributions/Distribution';
import { ordinalOf } from '../../../model/names';
import { withOwnVersions } from '../../../model/ownVersions';
import { mostWorkers } from '../../../model/specRules';
import { newBootstrapToken } from '../../../pki/workerCredentials';
import {
  bootstrapTokenSecret,
  createJoinToken,
  listJoinTokens,
  revokeJoinToken,
} from '../../../tenant/joinTokens';
import { readTable } from '../../../tenant/readTable';
import { NODE_TABLE } from '../../views/views';
import type { Caller } from '../../../api/authorization/Caller';
import { ClusterQueues } from '../../../api/ClusterQueues';
import { confirmAccess } from '../../access/credentials/issueCredential';
import { assertCarriesDevices, joinWarnings } from './joinChecks';
import { LossError } from '../../../api/Losses';
import { mixedNodes } from '../../../api/lossRules';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../../api/paginate';
import { requestSweep } from '../../access/requestSweep';
import { revokeNowOrLater } from '../../access/revoke';
import type { TenantSession, TenantAccess } from '../../../api/TenantAccess';

const TOKENS: Listing<JoinToken> = {
  key: row => row.id,
  fields: fieldsOf('id', 'description', 'createdBy', 'createdAt', 'expiresAt'),
};
/** docs/limits.md states this. */
const MAX_TOKENS = 100;

function invalidRequest(field: string, rule: string): InputError {
  return new InputError(`Invalid join token request. ${field}: ${rule}`);
}

/** The tokens that let machines join a cluster. */
export class JoinTokenService {
  private readonly queues = new ClusterQueues();

  constructor(private readonly access: TenantAccess) {}

  async createToken(
    caller: Caller,
    name: string,
    body: unknown,
    { acceptLoss }: { acceptLoss?: boolean },
  ): Promise<IssuedJoinToken> {
    const { settings } = this.access;
    const request = parseInput(
      joinTokenRequestSchema,
      body,
      'join token request',
    );
    const token = newBootstrapToken(this.lifeSeconds(request), request.token);
    if (ordinalOf('worker', request.nodeName ?? '') >= 0) {
      throw invalidRequest(
        'nodeName',
        'names of the form worker-0 are kept for worker pods',
      );
    }
    const admitted = await this.access.admit(caller, name, 'join');
    const issue = async (inside: TenantSession): Promise<IssuedJoinToken> => {
      const { cluster, client, serverCa } = inside;
      assertCarriesDevices(inside);
      if (mostWorkers(cluster) > 0 && !acceptLoss) {
        throw new LossError([mixedNodes(name)]);
      }
      if ((await listJoinTokens(client)).length >= MAX_TOKENS) {
        throw new ConflictError(
          `The cluster "${name}" has ${MAX_TOKENS} join tokens. Revoke one first.`,
        );
      }
      const external = hasExternalCloudProvider(inside.plan());
      if (request.providerId && !external) {
        throw invalidRequest(
          'providerId',
          'needs a cluster with a cloud controller manager among its add-ons',
        );
      }
      const distribution = distributionOf(
        cluster,
        withOwnVersions(settings, inside.object).distributions,
      );
      const warnings = joinWarnings(
        inside,
        await readTable(client, NODE_TABLE),
        request,
      );
      const created = await createJoinToken(
        client,
        bootstrapTokenSecret(
          token,
          distribution.tokenGroup,
          request.description ?? '',
        ),
        inside.standing.holder,
        request.nodeName,
      );
      if (!created) {
        throw new ConflictError(
          `The cluster already has a token with the id ${token.id}`,
        );
      }
      await confirmAccess(inside, { kind: 'JoinToken', id: token.id }, () =>
        revokeJoinToken(client, token.id),
      );
      requestSweep(inside);
      await noteChange(caller, inside, {
        reason: 'JoinTokenIssued',
        did: `got the join token ${token.id}, which expires at ${created.expiresAt}`,
      });
      const kubeletFlags = {
        ...(external && { 'cloud-provider': 'external' }),
        ...(request.providerId && { 'provider-id': request.providerId }),
      };
      const join = distribution.join({
        // During an upgrade, a device must not be newer than any server.
        version: cluster.status.version ?? cluster.version,
        endpoint: String(cluster.status.endpoint),
        serverCa,
        token,
        node: request,
        kubeletFlags,
      });
      return { ...created, ...join, warnings };
    };
    // In turn, so that a flood cannot pass the limit.
    return this.queues.inTurn(name, () =>
      this.access.withSession(admitted, issue),
    );
  }

  async listTokens(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<JoinToken>> {
    const cut = pager(TOKENS, query);
    const tokens = await this.access.inside(
      caller,
      name,
      'join',
      ({ client }) => listJoinTokens(client),
    );
    return cut(tokens.map(({ token }) => token));
  }

  async revokeToken(
    caller: Caller,
    name: string,
    id: string,
  ): Promise<Revocation> {
    const admitted = await this.access.admit(caller, name, 'join');
    const existed =
      /^[a-z0-9]{6}$/.test(id) &&
      (await revokeNowOrLater(
        admitted,
        { kind: 'JoinToken', id },
        this.access.withSession(admitted, ({ client }) =>
          revokeJoinToken(client, id),
        ),
      ));
    if (existed === false) {
      throw new NotFoundError(`The cluster "${name}" has no such join token`);
    }
    await noteChange(caller, admitted, {
      reason: 'JoinTokenRevoked',
      did: existed
        ? `revoked the join token ${id}`
        : `asked to revoke the join token ${id} when the cluster returns`,
    });
    requestSweep(admitted);
    return { pending: !existed };
  }

  private lifeSeconds({ ttl }: JoinTokenRequest): number {
    const { defaultJoinTokenTtl, maxJoinTokenTtl } =
      this.access.settings.limits;
    const seconds = Number(parseDurationSeconds(ttl ?? defaultJoinTokenTtl));
    if (
      seconds < 1 ||
      seconds > Number(parseDurationSeconds(maxJoinTokenTtl))
    ) {
      throw invalidRequest('ttl', `must be from 1s to ${maxJoinTokenTtl}`);
    }
    return seconds;
  }
}
