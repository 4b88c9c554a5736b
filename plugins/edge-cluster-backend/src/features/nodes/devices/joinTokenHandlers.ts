import { ConflictError, NotFoundError } from '@backstage/errors';
import {
  invalidField,
  IssuedJoinToken,
  JoinToken,
  joinTokenRequestSchema,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ClusterQueues } from '../../../api/ClusterQueues';
import { LossError } from '../../../api/assertNoLoss';
import { mixedNodes } from '../../../api/lossRules';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../../api/paginate';
import type { Handlers } from '../../../api/routing/Handlers';
import type { ServiceParts } from '../../../api/ServiceParts';
import type { TenantSession } from '../../../api/TenantAccess';
import { ttlSeconds } from '../../../api/ttlSeconds';
import { distributionOf } from '../../../distributions';
import { asCloudInit } from '../../../distributions/common/cloudInit';
import { asCommand } from '../../../distributions/common/joinScript';
import { hasExternalCloudProvider } from '../../../distributions/Distribution';
import { hideFromWebhooks } from '../../../kube/admissionExemption';
import type { KubeClient } from '../../../kube/KubeClient';
import { ordinalOf } from '../../../model/names';
import { withOwnVersions } from '../../../model/ownVersions';
import { mostWorkers } from '../../../model/specRules';
import { newBootstrapToken } from '../../../pki/workerCredentials';
import {
  type Admissions,
  isSpent,
  newAdmissions,
} from '../../../tenant/admissions';
import {
  allowEnrolment,
  DEVICE_TOKEN_GROUP,
  issueEnrolmentCredential,
} from '../../../tenant/enrolmentAccess';
import {
  bootstrapTokenSecret,
  createJoinToken,
  type DeviceToken,
  listJoinTokens,
  revokeJoinToken,
  storeAdmissions,
} from '../../../tenant/joinTokens';
import { readTable } from '../../../tenant/readTable';
import { confirmAccess, requestSweep, revokeNowOrLater } from '../../access';
import { NODE_TABLE } from '../../views';
import {
  assertCarriesDevices,
  assertHasOwnNodes,
  joinWarnings,
} from './joinChecks';

const TOKENS: Listing<JoinToken> = {
  key: row => row.id,
  fields: fieldsOf('id', 'description', 'createdBy', 'createdAt', 'expiresAt'),
};
/** docs/limits.md states this. */
const MAX_TOKENS = 100;

const CLOCK_SKEW_MS = 10 * 60_000;

const SUBJECT = 'join token request';

/** A token whose machines have all joined gives way to a new one. */
async function makeRoom({ client, cluster }: TenantSession): Promise<void> {
  const tokens = await listJoinTokens(client);
  if (tokens.length < MAX_TOKENS) {
    return;
  }
  const spent = tokens.find(({ admissions }) => isSpent(admissions));
  if (!spent) {
    throw new ConflictError(
      `The cluster "${cluster.name}" has ${MAX_TOKENS} join tokens. Revoke one first.`,
    );
  }
  await revokeJoinToken(client, spent.token.id);
}

/** Gives a token that needs approval its credential, and returns that. A token that gets none is revoked. */
async function addCredential(
  client: KubeClient,
  held: DeviceToken,
  admissions: Admissions,
  seconds: number,
): Promise<string> {
  try {
    const { name, uid } = held.secret;
    const { id, value, expiresAt } = await issueEnrolmentCredential(
      client,
      { name, uid },
      seconds,
    );
    if (
      Date.parse(expiresAt) <
      Date.parse(held.token.expiresAt) - CLOCK_SKEW_MS
    ) {
      const rule = `is too long: the cluster's API server would end the token at ${expiresAt}`;
      throw invalidField(SUBJECT, 'ttl', rule);
    }
    await storeAdmissions(client, held, { ...admissions, credentialId: id });
    return value;
  } catch (error) {
    await revokeJoinToken(client, held.token.id);
    throw error;
  }
}

/** The tokens that let machines join a cluster. */
export function joinTokenHandlers({
  access,
  settings,
}: ServiceParts): Handlers<
  'createJoinToken' | 'listJoinTokens' | 'revokeJoinToken'
> {
  const queues = new ClusterQueues();
  return {
    async createJoinToken({ caller, name, body, options }) {
      const request = parseInput(joinTokenRequestSchema, body, SUBJECT);
      const { maxUses = 1, requireApproval = false } = request;
      const admissions = newAdmissions({ maxUses, requireApproval });
      const seconds = ttlSeconds(
        SUBJECT,
        request.ttl,
        request.nodeName || requireApproval
          ? settings.restrictedJoinTokenTtl
          : settings.joinTokenTtl,
      );
      if (requireApproval && request.token) {
        const rule = 'cannot be chosen for a token that needs approval';
        throw invalidField(SUBJECT, 'token', rule);
      }
      const token = newBootstrapToken(seconds, request.token);
      if (ordinalOf('worker', request.nodeName ?? '') >= 0) {
        const rule = 'names of the form worker-0 are kept for worker pods';
        throw invalidField(SUBJECT, 'nodeName', rule);
      }
      const authorized = await access.authorize(caller, name, 'join');
      assertHasOwnNodes(authorized);
      const issue = async (
        session: TenantSession,
      ): Promise<IssuedJoinToken> => {
        const { cluster, client, serverCa } = session;
        assertCarriesDevices(session);
        if (mostWorkers(cluster) > 0 && !options.acceptLoss) {
          throw new LossError([mixedNodes(name)]);
        }
        const external = hasExternalCloudProvider(session.plan());
        if (request.providerId && !external) {
          const rule =
            'needs a cluster with a cloud controller manager among its add-ons';
          throw invalidField(SUBJECT, 'providerId', rule);
        }
        const { distributions } = withOwnVersions(settings, session.object);
        const distribution = distributionOf(cluster, distributions);
        const nodes = await readTable(client, NODE_TABLE);
        const warnings = joinWarnings(session, nodes, request);
        if (cluster.status.keysRotatedAt) {
          await hideFromWebhooks(client);
        }
        await makeRoom(session);
        await allowEnrolment(client);
        const created = await createJoinToken(
          client,
          bootstrapTokenSecret(
            token,
            `${distribution.tokenGroup},${DEVICE_TOKEN_GROUP}`,
            request.description ?? '',
            admissions,
          ),
          session.rights.holder,
          request.nodeName,
        );
        if (!created) {
          throw new ConflictError(
            `The cluster already has a token with the id ${token.id}`,
          );
        }
        const value = requireApproval
          ? await addCredential(client, created, admissions, seconds)
          : `${token.id}.${token.secret}`;
        await confirmAccess(session, { kind: 'JoinToken', id: token.id });
        requestSweep(session);
        await noteChange(caller, session, {
          reason: 'JoinTokenIssued',
          did: `got the join token ${token.id}, which expires at ${created.token.expiresAt}`,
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
          token: value,
          requireApproval,
          node: request,
          kubeletFlags,
        });
        return {
          ...created.token,
          token: join.token,
          command: asCommand(join.script),
          cloudInit: asCloudInit(join.script),
          warnings,
        };
      };
      // One at a time, so that concurrent requests cannot exceed MAX_TOKENS.
      return queues.inTurn(name, () => access.withSession(authorized, issue));
    },

    async listJoinTokens({ caller, name, query }) {
      const pageOf = pager(TOKENS, query);
      const tokens = await access.withTenant(caller, name, 'join', session =>
        listJoinTokens(session.client),
      );
      return pageOf(tokens.map(({ token }) => token));
    },

    async revokeJoinToken({ caller, name, id }) {
      const authorized = await access.authorize(caller, name, 'join');
      const existed =
        /^[a-z0-9]{6}$/.test(id) &&
        (await revokeNowOrLater(
          authorized,
          { kind: 'JoinToken', id },
          access.withSession(authorized, ({ client }) =>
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
    },
  };
}
