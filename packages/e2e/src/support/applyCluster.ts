import {
  admin,
  eventually,
  GUESTS,
  hostKubectl,
  removeLater,
  SYSTEM_NAMESPACE,
  uniqueName,
} from '../harness';

/** Makes a cluster as `kubectl apply` does, which no check of the host can refuse. */
export async function applyCluster(spec: object): Promise<string> {
  const name = removeLater(uniqueName());
  await hostKubectl(['apply', '--filename=-'], {
    input: {
      apiVersion: 'edgecluster.dev/v1alpha1',
      kind: 'EdgeCluster',
      metadata: { name, namespace: SYSTEM_NAMESPACE },
      spec: { owner: GUESTS, ...spec },
    },
  });
  await eventually(() => admin.getCluster(name));
  return name;
}
