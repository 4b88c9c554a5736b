import {
  SYNCER_OBJECT,
  type SyncerConfig,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { type Kind, Kinds, type KubeObject } from '../kube/objects.ts';

export const VALIDATE_PATH = '/validate';
export const MUTATE_PATH = '/mutate';

function rule(group: string, resources: string, operations: string): object {
  return {
    apiGroups: [group],
    apiVersions: ['v1'],
    resources: resources.split(' '),
    operations: operations.split(' '),
  };
}

const VALIDATED = [
  rule('', 'pods persistentvolumeclaims persistentvolumes', 'CREATE'),
  rule('', 'pods/ephemeralcontainers pods/resize', 'UPDATE'),
  rule('', 'services replicationcontrollers', 'CREATE UPDATE'),
  rule('apps', 'deployments statefulsets daemonsets', 'CREATE UPDATE'),
  rule('apps', 'replicasets', 'CREATE'),
  rule('batch', 'jobs cronjobs', 'CREATE UPDATE'),
  rule('networking.k8s.io', 'ingresses', 'CREATE UPDATE'),
];

/** The webhooks only answer early. Each sync checks again, so a syncer that is down need not block any write. */
export function webhookConfigurations(
  { address }: SyncerConfig,
  serverCa: string,
): Array<[Kind, KubeObject]> {
  const configuration = (path: string, rules: object[]): KubeObject => {
    const webhook = {
      name: 'shared-nodes.edgecluster.dev',
      clientConfig: {
        url: `https://${address.host}:${address.port}${path}`,
        caBundle: Buffer.from(serverCa).toString('base64'),
      },
      rules,
      admissionReviewVersions: ['v1'],
      sideEffects: 'NoneOnDryRun',
      failurePolicy: 'Ignore',
      timeoutSeconds: 5,
    };
    const object = { metadata: { name: SYNCER_OBJECT }, webhooks: [webhook] };
    return object;
  };
  return [
    [
      Kinds.ValidatingWebhookConfiguration,
      configuration(VALIDATE_PATH, VALIDATED),
    ],
    [
      Kinds.MutatingWebhookConfiguration,
      configuration(MUTATE_PATH, [rule('', 'services', 'CREATE')]),
    ],
  ];
}
