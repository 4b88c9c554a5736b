import { ConflictError, NotFoundError } from '@backstage/errors';
import {
  invalidField,
  IssuedJoinToken,
  JoinToken,
  joinTokenRequestSchema,
  ListQuery,
  Page,
  parseInput,
  type Revocation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../../api/authorization/Caller';
import { ClusterQueues } from '../../../api/ClusterQueues';
import { LossError } from '../../../api/Losses';
import { mixedNodes } from '../../../api/lossRules';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../../api/paginate';
import type { TenantAccess, TenantSession } from '../../../api/TenantAccess';
import { ttlSeconds } from '../../../api/ttlSeconds';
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
import { confirmAccess, requestSweep, revokeNowOrLater } from '../../access';
import { NODE_TABLE } from '../../views';
import { assertCarriesDevices, joinWarnings } from './joinChecks';

const TOKENS: Listing<JoinToken> = {
  key: row => row.id,
  fields: fieldsOf('id', 'description', 'createdBy', 'createdAt', 'expiresAt'),
};
/** docs/limits.md states this. */
const MAX_TOKENS = 100;

const SUBJECT = 'join token request';

function invalidRequest(field: string, rule: string): Error {
  return invalidField(SUBJECT, field, rule);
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
    const request = parseInput(joinTokenRequestSchema, body, SUBJECT);
    const lifeSeconds = ttlSeconds(SUBJECT, request.ttl, settings.joinTokenTtl);
    const token = newBootstrapToken(lifeSeconds, request.token);
    if (ordinalOf('worker', request.nodeName ?? '') >= 0) {
      throw invalidRequest(
        'nodeName',
        'names of the form worker-0 are kept for worker pods',
      );
    }
    const authorized = await this.access.authorize(caller, name, 'join');
    const issue = async (session: TenantSession): Promise<IssuedJoinToken> => {
      const { cluster, client, serverCa } = session;
      assertCarriesDevices(session);
      if (mostWorkers(cluster) > 0 && !acceptLoss) {
        throw new LossError([mixedNodes(name)]);
      }
      if ((await listJoinTokens(client)).length >= MAX_TOKENS) {
        throw new ConflictError(
          `The cluster "${name}" has ${MAX_TOKENS} join tokens. Revoke one first.`,
        );
      }
      const external = hasExternalCloudProvider(session.plan());
      if (request.providerId && !external) {
        throw invalidRequest(
          'providerId',
          'needs a cluster with a cloud controller manager among its add-ons',
        );
      }
      const distribution = distributionOf(
        cluster,
        withOwnVersions(settings, session.object).distributions,
      );
      const warnings = joinWarnings(
        session,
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
        session.rights.holder,
        request.nodeName,
      );
      if (!created) {
        throw new ConflictError(
          `The cluster already has a token with the id ${token.id}`,
        );
      }
      await confirmAccess(session, { kind: 'JoinToken', id: token.id }, () =>
        revokeJoinToken(client, token.id),
      );
      requestSweep(session);
      await noteChange(caller, session, {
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
    // One at a time, so that concurrent requests cannot exceed MAX_TOKENS.
    return this.queues.inTurn(name, () =>
      this.access.withSession(authorized, issue),
    );
  }

  async listTokens(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<JoinToken>> {
    const pageOf = pager(TOKENS, query);
    const tokens = await this.access.withTenant(
      caller,
      name,
      'join',
      ({ client }) => listJoinTokens(client),
    );
    return pageOf(tokens.map(({ token }) => token));
  }

  async revokeToken(
    caller: Caller,
    name: string,
    id: string,
  ): Promise<Revocation> {
    const authorized = await this.access.authorize(caller, name, 'join');
    const existed =
      /^[a-z0-9]{6}$/.test(id) &&
      (await revokeNowOrLater(
        authorized,
        { kind: 'JoinToken', id },
        this.access.withSession(authorized, ({ client }) =>
          revokeJoinToken(client, id),
        ),
      ));
    if (existed === false) {
      throw new NotFoundError(`The cluster "${name}" has no such join token`);
    }
    await noteChange(caller, authorized, {
      reason: 'JoinTokenRevoked',
      did: existed
        ? `revoked the join token ${id}`
        : `asked to revoke the join token ${id} when the cluster returns`,
    });
    requestSweep(authorized);
    return { pending: !existed };
  }
}
