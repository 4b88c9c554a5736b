import { eventually, type Kubectl } from '../harness';

/** Stores a Secret, which only the cluster's encryption key can read back. */
export async function remember(
  kubectl: Kubectl,
  name: string,
  text: string = name,
): Promise<void> {
  const metadata = { name, labels: { test: 'memory' } };
  const input = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata,
    stringData: { text },
  };
  await eventually(() => kubectl(['apply', '--filename=-'], { input }));
}

/** The texts that `remember` has stored, in the order of their names. */
export async function recall(kubectl: Kubectl): Promise<string[]> {
  const { items } = await eventually(() =>
    kubectl.json<{ items: Array<{ data: { text: string } }> }>([
      'get',
      'secrets',
      '--selector=test=memory',
    ]),
  );
  return items.map(({ data }) => atob(data.text));
}
