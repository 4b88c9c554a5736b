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
import type { Handlers } from '../../../api/routing/Handlers';
import {
  isAway,
  type TenantAccess,
  type TenantSession,
} from '../../../api/TenantAccess';
import { hasCondition, Kinds, type Stored } from '../../../kube/objects';
import { DRAIN_ANNOTATION, ordinalOf } from '../../../model/names';
import { withDevice } from '../../../model/revocations';
import { mostWorkers } from '../../../model/specRules';
import { sleep } from '../../../util/timing';
import { durationMs } from '../../../util/units';
import { removeDevice, storeRevocation } from '../../access';
import { evictPods, setCordon } from '../drain';
import { assertHasOwnNodes } from './joinChecks';

const DEFAULT_DRAIN_TIME = '20s';
const DRAIN_POLL_MS = 500;

type Removal = Pick<RetiredNode, 'abandonedPods' | 'revokedTokens'>;

/** Cordons a node and evicts its pods. Returns those that have not left in time. */
async function drain(
  caller: Caller,
  session: TenantSession,
  name: string,
  isUp: boolean,
  { timeout = DEFAULT_DRAIN_TIME, force }: RetireOptions,
): Promise<string[]> {
  const client = session.client.unrefused();
  await setCordon(client, name, true);
  caller.auditNotes.change = `cordoned the node ${name}`;
  // Pods on a node that is down serve nobody and will never report that they have stopped.
  const deadline = Date.now() + (isUp ? durationMs(timeout) : 0);
  let { held, stopping } = await evictPods(client, name);
  while (held.length + stopping.length > 0 && Date.now() < deadline) {
    await sleep(DRAIN_POLL_MS);
    ({ held, stopping } = await evictPods(client, name));
  }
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
  return [...held, ...stopping];
}

function noSuchNode(cluster: string, name: string): NotFoundError {
  return new NotFoundError(`The cluster "${cluster}" has no node "${name}"`);
}

async function drainAndRemove(
  caller: Caller,
  session: TenantSession,
  name: string,
  options: RetireOptions,
): Promise<Removal> {
  const client = session.client.unrefused();
  const node = await client.get<Stored<V1Node>>(Kinds.Node, { name });
  // A device whose Node was deleted with kubectl still has its key, so `force` retires it anyway.
  if (!node && !options.force) {
    throw noSuchNode(session.cluster.name, name);
  }
  const abandonedPods = node
    ? await drain(caller, session, name, hasCondition(node, 'Ready'), options)
    : [];
  const now = new Date().toISOString();
  const device = {
    name,
    joinedAt: node ? node.metadata.creationTimestamp : now,
  };
  const { revokedTokens } = await removeDevice(client, device, now);
  return { abandonedPods, revokedTokens };
}

/** Takes devices out of a cluster for good. */
export function retireHandlers(
  access: TenantAccess,
): Handlers<'retireNode' | 'uncordonNode'> {
  return {
    async retireNode({ caller, name: cluster, node: name, query }) {
      const authorized = await access.authorize(caller, cluster, 'join');
      assertHasOwnNodes(authorized);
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
      const removal = await access
        .withSession(authorized, session =>
          drainAndRemove(caller, session, name, query),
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
    },

    /** Undoes a cordon, such as that of a retirement which a disruption budget held up. */
    async uncordonNode({ caller, name: cluster, node: name }) {
      const authorized = await access.authorize(caller, cluster, 'join');
      assertHasOwnNodes(authorized);
      if (!nodeNameSchema.safeParse(name).success) {
        throw noSuchNode(cluster, name);
      }
      await access.withSession(authorized, async session => {
        const client = session.client.unrefused();
        const node = await client.get<Stored<V1Node>>(Kinds.Node, { name });
        if (!node) {
          throw noSuchNode(cluster, name);
        }
        if (node.metadata.annotations?.[DRAIN_ANNOTATION]) {
          throw new ConflictError(
            `${name} is being drained for an upgrade, a restart or its removal. Wait until that is done.`,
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
    },
  };
}
