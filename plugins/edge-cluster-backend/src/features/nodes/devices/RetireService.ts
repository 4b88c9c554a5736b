import { randomBytes } from 'node:crypto';
import { ConflictError, NotFoundError } from '@backstage/errors';
import {
  nodeNameSchema,
  type RetiredNode,
  type RetireOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Node } from '@kubernetes/client-node';
import type { Caller } from '../../../api/authorization/Caller';
import { noteChange } from '../../../api/noteChange';
import {
  isAway,
  type TenantAccess,
  type TenantSession,
} from '../../../api/TenantAccess';
import type { KubeClient } from '../../../kube/KubeClient';
import { hasCondition, Kinds, type Stored } from '../../../kube/objects';
import { DRAIN_ANNOTATION, ordinalOf } from '../../../model/names';
import { withDevice } from '../../../model/revocations';
import { mostWorkers } from '../../../model/specRules';
import { sleep } from '../../../util/timing';
import { durationMs } from '../../../util/units';
import { removeDevice, storeRevocation } from '../../access';
import { type DrainProgress, evictPods, setCordon } from '../drain';

const DEFAULT_DRAIN_TIME = '20s';
const DRAIN_POLL_MS = 500;

type Removal = Pick<RetiredNode, 'abandonedPods' | 'revokedTokens'>;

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

function noSuchNode(cluster: string, name: string): NotFoundError {
  return new NotFoundError(`The cluster "${cluster}" has no node "${name}"`);
}

async function drainAndRemove(
  caller: Caller,
  session: TenantSession,
  name: string,
  { timeout = DEFAULT_DRAIN_TIME, force }: RetireOptions,
): Promise<Removal> {
  const { cluster } = session;
  const client = session.client.unrefused();
  const node = await client.get<Stored<V1Node>>(Kinds.Node, { name });
  if (!node) {
    // A device whose Node was deleted with kubectl still has its key.
    if (force) {
      const now = new Date().toISOString();
      const device = { name, joinedAt: now };
      const { revokedTokens } = await removeDevice(client, device, now);
      return { abandonedPods: [], revokedTokens };
    }
    throw noSuchNode(cluster.name, name);
  }
  await setCordon(client, name, true);
  caller.auditNotes.change = `cordoned the node ${name}`;
  // Pods on a node that is down serve nobody and will never report that they have stopped.
  const isUp = hasCondition(node, 'Ready');
  const { held, stopping } = await drain(
    client,
    name,
    isUp ? durationMs(timeout) : 0,
  );
  if (held.length > 0 && isUp && !force) {
    await noteChange(caller, session, {
      reason: 'NodeCordoned',
      did: `cordoned the node ${name}, and evicted what its disruption budgets allow`,
    });
    const pods = held.slice(0, 10).join(', ');
    throw new ConflictError(
      `${name} is cordoned, but disruption budgets still hold these pods: ${pods}. Try again, or force it.`,
    );
  }
  const device = { name, joinedAt: node.metadata.creationTimestamp };
  const now = new Date().toISOString();
  const { revokedTokens } = await removeDevice(client, device, now);
  return { abandonedPods: [...held, ...stopping], revokedTokens };
}

/** Takes devices out of a cluster for good. */
export class RetireService {
  constructor(private readonly access: TenantAccess) {}

  async retire(
    caller: Caller,
    cluster: string,
    name: string,
    options: RetireOptions,
  ): Promise<RetiredNode> {
    const authorized = await this.access.authorize(caller, cluster, 'join');
    if (!nodeNameSchema.safeParse(name).success) {
      throw noSuchNode(cluster, name);
    }
    const workers = Math.max(
      mostWorkers(authorized.cluster),
      authorized.cluster.status.workers?.ready ?? 0,
    );
    if (ordinalOf('worker', name) < workers) {
      throw new ConflictError(
        `${name} is a worker pod, and would come back. Lower the cluster's workers instead.`,
      );
    }
    const removal = await this.access
      .withSession(authorized, session =>
        drainAndRemove(caller, session, name, options),
      )
      .catch(error => (isAway(error) ? undefined : Promise.reject(error)));
    // The revocation comes last, because it restarts the servers.
    const device = {
      name,
      id: randomBytes(4).toString('hex'),
      retiredAt: new Date().toISOString(),
    };
    await storeRevocation(authorized, revocations =>
      withDevice(revocations, device),
    ).catch(error => {
      throw Object.assign(error, {
        message: `${name} is not revoked yet. Retire it again, with force=true. ${error.message}`,
      });
    });
    await noteChange(caller, authorized, {
      reason: 'NodeRetired',
      did: `retired the node ${name}`,
    });
    return {
      name,
      abandonedPods: [],
      revokedTokens: [],
      ...removal,
      pending: !removal,
    };
  }

  /** Undoes a cordon, such as that of a retirement which a disruption budget held up. */
  async uncordon(
    caller: Caller,
    cluster: string,
    name: string,
  ): Promise<{ name: string }> {
    const authorized = await this.access.authorize(caller, cluster, 'join');
    if (!nodeNameSchema.safeParse(name).success) {
      throw noSuchNode(cluster, name);
    }
    await this.access.withSession(authorized, async session => {
      const client = session.client.unrefused();
      const node = await client.get<Stored<V1Node>>(Kinds.Node, { name });
      if (!node) {
        throw noSuchNode(cluster, name);
      }
      if (node.metadata.annotations?.[DRAIN_ANNOTATION]) {
        throw new ConflictError(
          `${name} is a worker that is being drained for a restart or for removal. Wait until that is done.`,
        );
      }
      if (node.spec?.unschedulable) {
        await setCordon(client, name, false);
        await noteChange(caller, authorized, {
          reason: 'NodeUncordoned',
          did: `uncordoned the node ${name}`,
        });
      }
    });
    return { name };
  }
}
