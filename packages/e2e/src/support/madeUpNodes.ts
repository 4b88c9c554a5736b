import type { Kubectl } from '../harness';

export interface MadeUpNode {
  ready?: boolean;
  version?: string;
  labels?: Record<string, string>;
}

function statusOf({ ready = true, version }: MadeUpNode): object {
  const lastHeartbeatTime = new Date().toISOString();
  return {
    nodeInfo: { kubeletVersion: version },
    conditions: [
      { type: 'Ready', status: ready ? 'True' : 'Unknown', lastHeartbeatTime },
    ],
  };
}

/** Registers Nodes that no machine stands behind, by name. */
export async function addNodes(
  kubectl: Kubectl,
  nodes: Record<string, MadeUpNode>,
): Promise<void> {
  const items = Object.entries(nodes).map(([name, node]) => ({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: node.labels },
    status: statusOf(node),
  }));
  await kubectl(['create', '--validate=false', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
}

/** Reports a node's status with a new heartbeat, as its kubelet or the controller manager would. */
export async function reportNode(
  kubectl: Kubectl,
  name: string,
  node: MadeUpNode,
): Promise<void> {
  await kubectl([
    ...['patch', `node/${name}`, '--subresource=status', '--type=merge'],
    `--patch=${JSON.stringify({ status: statusOf(node) })}`,
  ]);
}

/** How often the cluster's API server has been asked to get or list Nodes. */
export async function nodeReads(kubectl: Kubectl): Promise<number> {
  const metrics = await kubectl(['get', '--raw=/metrics']);
  const counts = metrics.matchAll(
    /^apiserver_request_total\{.*resource="nodes".*verb="(?:GET|LIST)".*\} (\d+)$/gm,
  );
  return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
}
