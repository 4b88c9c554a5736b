import { admissionPolicy } from '../support/admissionPolicy';
import { eventually } from './eventually';
import { hostKubectl } from './kubectl';

const ANNOTATION = 'edgecluster.dev/cluster';
const MESSAGE = 'a test holds this cluster back';

function isNotOf(cluster: string, subject: string): string {
  return `${subject}.metadata.?annotations[?'${ANNOTATION}'].orValue('') != '${cluster}'`;
}

function refusal(cluster: string, only: string): object {
  const validations = [
    `${isNotOf(cluster, 'namespaceObject')} || !(${only})`,
    isNotOf(cluster, 'object'),
  ].map(expression => ({ expression, message: MESSAGE }));
  const items = admissionPolicy(
    `edge-cluster-hold-${cluster}`,
    'pods',
    validations,
    'Ignore',
  );
  return { apiVersion: 'v1', kind: 'List', items };
}

async function expectRefusal(cluster: string): Promise<void> {
  await expect(
    hostKubectl([
      'run',
      'probe',
      '--namespace=default',
      '--image=none',
      `--annotations=${ANNOTATION}=${cluster}`,
      '--dry-run=server',
    ]),
  ).rejects.toThrow(MESSAGE);
}

/** Has the host refuse one cluster's pods during `work`, so that a test need not race its start. `only` is a CEL test of `object`. */
export async function withPodsHeld<Result>(
  cluster: string,
  work: () => Promise<Result>,
  only: string = 'true',
): Promise<Result> {
  const input = refusal(cluster, only);
  await hostKubectl(['apply', '--filename=-'], { input });
  try {
    // A new policy takes a moment to apply.
    await eventually(() => expectRefusal(cluster));
    return await work();
  } finally {
    await hostKubectl(['delete', '--filename=-'], { input });
  }
}
