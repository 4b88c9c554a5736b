import { NotFoundError } from '@backstage/errors';
import {
  type NodeRow,
  parseInput,
  SHARED_NODE,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import { fieldsOf, type Listing, pager } from '../../api/paginate';
import type { Handlers } from '../../api/routing/Handlers';
import type { TenantAccess, TenantSession } from '../../api/TenantAccess';
import { Kinds } from '../../kube/objects';
import {
  deviceUpgradesOf,
  type StoredUpgrade,
  upgradeOfNode,
} from '../../model/deviceUpgrades';
import { lagOf } from '../../model/versions';
import { objectNameSchema } from './authorizePod';
import { readCapacity } from './capacity';
import { readNode } from './nodeDetails';
import { withLeases } from './nodeLeases';
import { NODE_TABLE } from './tables';
import type { TenantWatches } from './TenantWatches';

// Sorts before every amount and time.
const UNKNOWN = -1;

const NODES: Listing<NodeRow> = {
  key: row => row.name,
  fields: {
    ...fieldsOf<NodeRow>(
      'name',
      'status',
      'ready',
      'type',
      'version',
      'lag',
      'internalIp',
      'osImage',
      'architecture',
      'createdAt',
    ),
    cpu: row => row.cpu ?? UNKNOWN,
    memory: row => row.memory ?? UNKNOWN,
    maxPods: row => row.maxPods ?? UNKNOWN,
    lastSeenAt: row => Date.parse(row.lastSeenAt ?? '') || UNKNOWN,
  },
  alsoSearch: row => row.roles,
};

/** Adds what only the cluster's own object can tell of a node. */
function inCluster<Node extends NodeRow>(
  node: Node,
  { cluster, object }: TenantSession,
  upgrades: StoredUpgrade[] = deviceUpgradesOf(object),
): Node {
  if (cluster.workers.shared && node.name === SHARED_NODE) {
    // No kubelet stands behind it, so it has no heartbeat and no version to upgrade.
    return { ...node, type: 'shared', lastSeenAt: undefined };
  }
  const servers = cluster.status.version ?? cluster.version;
  const upgrade = upgradeOfNode(upgrades, node);
  return { ...node, lag: lagOf(node.version, servers), upgrade };
}

/** A cluster's nodes and their capacity, for callers who may see all of its namespaces. */
export function nodeViews(
  access: Pick<TenantAccess, 'authorize' | 'withSession'>,
  watches: TenantWatches,
): Handlers<'listNodes' | 'getNode' | 'getCapacity'> {
  async function inspect<T>(
    { caller, name }: { caller: Caller; name: string },
    read: (session: TenantSession) => Promise<T>,
  ): Promise<T> {
    const authorized = await access.authorize(caller, name, 'inspect');
    authorized.rights.assertSees();
    return access.withSession(authorized, read);
  }

  return {
    async listNodes(request) {
      const paginate = pager(NODES, request.query);
      return inspect(request, async session => {
        const rows = await watches.read(session, NODE_TABLE);
        const read = watches.readerFor(session);
        const nodes = await withLeases(session.client, rows, read);
        const upgrades = deviceUpgradesOf(session.object);
        return paginate(nodes.map(node => inCluster(node, session, upgrades)));
      });
    },

    async getNode(request) {
      parseInput(objectNameSchema, request.node, 'node name');
      return inspect(request, async session => {
        const node = await readNode(session.client, request.node);
        watches.signalChanges(session, Kinds.Node);
        if (!node) {
          throw new NotFoundError(
            `The cluster "${request.name}" has no node named "${request.node}"`,
          );
        }
        return inCluster(node, session);
      });
    },

    getCapacity: request =>
      inspect(request, session =>
        readCapacity(session.client, watches.readerFor(session)),
      ),
  };
}
