import { hostKubectlOn, SYSTEM_NAMESPACE } from '../harness';

const ANNOTATION = 'edgecluster.dev/revocations';

function objectOf(cluster: string): string[] {
  return [`edgecluster/${cluster}`, `--namespace=${SYSTEM_NAMESPACE}`];
}

/** Records a retired device on the cluster's object, which spares a test the time that a device takes to join. */
export async function annotateRetired(
  cluster: string,
  name: string,
): Promise<void> {
  const nodes = [{ name, id: 'a1b2c3d4', retiredAt: new Date() }];
  const value = JSON.stringify({ formatVersion: 1, nodes, credentials: [] });
  await hostKubectlOn('default')([
    ...['annotate', '--overwrite', ...objectOf(cluster)],
    `${ANNOTATION}=${value}`,
  ]);
}

export async function retiredIn(
  cluster: string,
  host: string = 'default',
): Promise<string[]> {
  const { metadata } = await hostKubectlOn(host).json<{
    metadata: { annotations: Record<string, string> };
  }>(['get', ...objectOf(cluster)]);
  const { nodes = [] } = JSON.parse(metadata.annotations[ANNOTATION] ?? '{}');
  return nodes.map(({ name }: { name: string }) => name);
}
