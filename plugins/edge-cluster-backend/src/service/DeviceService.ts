import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import {
  IssuedJoinToken,
  JoinToken,
  JoinTokenRequest,
  joinTokenRequestSchema,
  ListQuery,
  nodeNameSchema,
  Page,
  parseDurationSeconds,
  parseInput,
  RetiredNode,
  RetireOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Node } from '@kubernetes/client-node';
import { distributionOf } from '../distributions';
import { hasExternalCloudProvider } from '../distributions/Distribution';
import type { KubeClient } from '../kube/KubeClient';
import { hasCondition, Kinds, Stored } from '../kube/objects';
import { ordinalOf, WORKER_NODE_LABEL } from '../model/names';
import { withOwnVersions } from '../model/ownVersions';
import { newBootstrapToken } from '../pki/workerCredentials';
import { DrainProgress, evictPods, setCordon } from '../tenant/drain';
import {
  bootstrapTokenSecret,
  createJoinToken,
  listJoinTokens,
  revokeJoinToken,
} from '../tenant/joinTokens';
import { readTable } from '../tenant/readTable';
import { NODE_TABLE } from '../tenant/views';
import { sleep } from '../util/timing';
import type { Caller } from './Caller';
import { confirmAccess } from './credentials';
import { assertCarriesDevices, joinWarnings } from './joinChecks';
import { noteChange } from './noteChange';
import { fieldsOf, Listing, pager } from './paginate';
import type { TenantAccess } from './TenantAccess';

const TOKENS: Listing<JoinToken> = {
  key: row => row.id,
  fields: fieldsOf('id', 'description', 'createdBy', 'createdAt', 'expiresAt'),
};
const DEFAULT_DRAIN_TIME = '20s';
const DRAIN_POLL_MS = 500;

function invalidRequest(field: string, rule: string): InputError {
  return new InputError(`Invalid join token request. ${field}: ${rule}`);
}

async function drain(
  client: KubeClient,
  name: string,
  timeoutMs: number,
): Promise<DrainProgress> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const progress = await evictPods(client, name);
    if (
      progress.held.length + progress.stopping.length === 0 ||
      Date.now() >= deadline
    ) {
      return progress;
    }
    await sleep(DRAIN_POLL_MS);
  }
}

/** Lets machines join a cluster, and retires them. */
export class DeviceService {
  constructor(private readonly access: TenantAccess) {}

  async createToken(
    caller: Caller,
    name: string,
    body: unknown,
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
    return this.access.inside(caller, name, 'join', async inside => {
      const { cluster, client, serverCa } = inside;
      assertCarriesDevices(inside);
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
        cluster,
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
      );
      if (!created) {
        throw new ConflictError(
          `The cluster already has a token with the id ${token.id}`,
        );
      }
      await confirmAccess(inside, () => revokeJoinToken(client, token.id));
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
    });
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

  revokeToken(caller: Caller, name: string, id: string): Promise<void> {
    return this.access.inside(caller, name, 'join', async inside => {
      if (
        !/^[a-z0-9]{6}$/.test(id) ||
        !(await revokeJoinToken(inside.client, id))
      ) {
        throw new NotFoundError(`The cluster "${name}" has no such join token`);
      }
      await noteChange(caller, inside, {
        reason: 'JoinTokenRevoked',
        did: `revoked the join token ${id}`,
      });
    });
  }

  retire(
    caller: Caller,
    name: string,
    nodeName: string,
    { timeout = DEFAULT_DRAIN_TIME, force }: RetireOptions,
  ): Promise<RetiredNode> {
    return this.access.inside(caller, name, 'join', async inside => {
      const { client, cluster } = inside;
      const node =
        nodeNameSchema.safeParse(nodeName).success &&
        (await client.get<Stored<V1Node>>(Kinds.Node, { name: nodeName }));
      if (!node) {
        throw new NotFoundError(
          `The cluster "${name}" has no node "${nodeName}"`,
        );
      }
      if (node.metadata.labels?.[WORKER_NODE_LABEL]) {
        throw new ConflictError(
          `${nodeName} is a worker pod, and would come back. Lower the cluster's workers instead.`,
        );
      }
      await setCordon(client, nodeName, true);
      caller.auditNotes.change = `cordoned the node ${nodeName}`;
      // Pods on a node that is down serve nobody and will never report that they have stopped.
      const isUp = hasCondition(node, 'Ready');
      const { held, stopping } = await drain(
        client,
        nodeName,
        isUp ? Number(parseDurationSeconds(timeout)) * 1000 : 0,
      );
      if (held.length > 0 && isUp && !force) {
        await noteChange(caller, inside, {
          reason: 'NodeCordoned',
          did: `cordoned the node ${nodeName}, and evicted what its disruption budgets allow`,
        });
        throw new ConflictError(
          `${nodeName} is cordoned, but disruption budgets still hold these pods: ${held
            .slice(0, 10)
            .join(', ')}. Try again, or force it.`,
        );
      }
      for (const { type, ...target } of distributionOf(
        cluster,
        withOwnVersions(this.access.settings, inside.object).distributions,
      ).nodeObjects(nodeName)) {
        await client.delete(type, target);
      }
      await noteChange(caller, inside, {
        reason: 'NodeRetired',
        did: `retired the node ${nodeName}`,
      });
      return { name: nodeName, abandonedPods: [...held, ...stopping] };
    });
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
