import { downloadKubeconfig } from '../browser/clusterPage';
import type { Portal } from '../browser/Portal';
import { eventually } from '../harness';

/** On the Nodes tab. Gives the worker's name. */
export function expectReadyWorker(portal: Portal): Promise<string> {
  return eventually(async () => {
    const rows = await portal.rows('Nodes');
    expect(rows).toMatchObject([{ Status: 'Ready', Type: 'Worker' }]);
    return rows[0].Name;
  });
}

/** On the Kubeconfig tab. */
export async function expectKubeconfigToList(
  portal: Portal,
  cluster: string,
  node: string,
): Promise<void> {
  const kubectl = await downloadKubeconfig(portal, cluster);
  expect(await kubectl(['get', 'nodes', '--output=name'])).toBe(
    `node/${node}\n`,
  );
}
