import { eventually, hostKubectl } from '../../harness';
import { deployedObjects } from '../../support/extraHosts';

const VOLUMES = 20;

/** Creates or changes objects as the host's admin. */
export async function applyToHost(...items: object[]): Promise<void> {
  await hostKubectl(['apply', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
}

export function storageClass(isDefault: boolean): object {
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: {
      name: 'local',
      annotations: {
        'storageclass.kubernetes.io/is-default-class': `${isDefault}`,
      },
    },
    provisioner: 'kubernetes.io/no-provisioner',
  };
}

/** Applies deploy/, and gives the host a default storage class with volumes that hold nothing. */
export function prepareHost(): Promise<void> {
  const volumes = Array.from({ length: VOLUMES }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `volume-${index}` },
    spec: {
      storageClassName: 'local',
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '20Gi' },
      hostPath: { path: '/nowhere' },
    },
  }));
  return applyToHost(...deployedObjects(), storageClass(true), ...volumes);
}

export interface NodeFields {
  cpu?: string;
  /** On loopback, since the API server and the backend dial it. */
  address?: `127.${string}`;
  providerID?: string;
  labels?: Record<string, string>;
}

/** Makes or changes a Node that no machine stands behind. The scheduler gives it pods. */
export async function putNode(
  name: string,
  { cpu = '16', address = '127.0.0.1', providerID, labels }: NodeFields = {},
): Promise<void> {
  await applyToHost({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    spec: { providerID },
  });
  const status = {
    allocatable: { cpu, memory: '64Gi', pods: '110' },
    addresses: [{ type: 'InternalIP', address }],
    conditions: [{ type: 'Ready', status: 'True' }],
  };
  await hostKubectl([
    ...['patch', `node/${name}`, '--subresource=status', '--type=merge'],
    `--patch=${JSON.stringify({ status })}`,
  ]);
  await hostKubectl([
    'patch',
    `node/${name}`,
    '--type=merge',
    '--patch={"spec":{"taints":null}}',
  ]);
}

/** Plays the host's load balancer for one Service. */
export async function giveAddress(
  namespace: string,
  name: string,
  ingress: { ip: string } | { hostname: string },
): Promise<void> {
  await eventually(() =>
    hostKubectl([
      ...['patch', `service/${name}`, `--namespace=${namespace}`],
      ...['--subresource=status', '--type=merge'],
      `--patch=${JSON.stringify({
        status: { loadBalancer: { ingress: [ingress] } },
      })}`,
    ]),
  );
}
