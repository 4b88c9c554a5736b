import {
  SYNCER_PORT,
  type SyncerConfig,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Volume } from '@kubernetes/client-node';
import { Kinds, type Manifest, manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import { podNamespaceOf } from '../../model/EdgeCluster';
import { SYNCER_ROLE } from '../../model/names';
import type {
  ClusterPlan,
  Distribution,
  TenantPlan,
  Workload,
} from '../Distribution';
import { filePath, LIVENESS_TIMING, probes, RESTRICTED } from './containers';
import { podLimits } from './podLimits';
import { componentLabels, hostMetadata } from './statefulSet';

const NAME = 'syncer';
const ACCOUNT_DIR = '/var/run/host-account';

// The syncer mostly waits and parses JSON, so V8's compilers would cost more memory than they save time.
const NODE_FLAGS = ['--jitless', '--max-semi-space-size=1'];

export const SYNCER_REQUESTS = { cpu: '20m', memory: '64Mi' };

/** Only this volume has the account's token, which the kubelet renews. */
const ACCOUNT_VOLUME: V1Volume = {
  name: 'account',
  projected: {
    sources: [
      { serviceAccountToken: { path: 'token', expirationSeconds: 3600 } },
      {
        configMap: {
          name: 'kube-root-ca.crt',
          items: [{ key: 'ca.crt', path: 'ca.crt' }],
        },
      },
    ],
  },
};

/** The API server calls the syncer's webhooks during its first pass, before it is ready. */
export function syncerService(plan: ClusterPlan): Manifest {
  const port = { port: SYNCER_PORT, targetPort: SYNCER_PORT };
  return manifest(Kinds.Service, hostMetadata(plan, NAME), {
    spec: {
      type: 'ClusterIP',
      publishNotReadyAddresses: true,
      selector: componentLabels(NAME),
      ports: [{ name: 'https', protocol: 'TCP', ...port }],
    },
  });
}

/** The syncer's account on the host, and the one binding that it has. */
export function syncerAccount(plan: ClusterPlan): Manifest[] {
  const { namespace } = plan;
  const metadata = hostMetadata(plan, NAME);
  return [
    manifest(Kinds.ServiceAccount, metadata, {
      automountServiceAccountToken: false,
    }),
    clusterRoleBinding(
      { ...metadata, namespace: podNamespaceOf(namespace) },
      SYNCER_ROLE,
      { kind: 'ServiceAccount', name: NAME, namespace },
    ),
  ];
}

/** It holds neither the cluster's name nor its owner, so that the claim of a warm cluster restarts nothing. */
export function syncerConfig(
  plan: TenantPlan,
  { kubeletClient, busyboxImage }: Distribution,
  address: string,
): SyncerConfig {
  const { gateway, networkPolicies, sharedNodes } = plan.host;
  const { nodeSelector, tolerations, runtimeClassName } = sharedNodes;
  const { quota, defaultLimits } = podLimits(plan);
  return {
    clusterId: plan.id,
    namespace: podNamespaceOf(plan.namespace),
    accountDir: ACCOUNT_DIR,
    api: { host: plan.api.clusterIps?.api ?? '', port: plan.apiPort },
    address: { host: address, port: SYNCER_PORT },
    kubeletClient,
    version: plan.spec.version,
    keysRotatedAt: plan.identity.rotatedAt,
    capacity: {
      cpu: quota['requests.cpu'],
      memory: quota['requests.memory'],
      'ephemeral-storage': quota['requests.ephemeral-storage'],
      pods: quota.pods,
    },
    defaultLimits,
    placement: { nodeSelector, tolerations, runtimeClassName },
    storageClasses: sharedNodes.storageClasses,
    isIsolated: networkPolicies.enabled,
    gateway: gateway && {
      name: gateway.name,
      namespace: gateway.namespace,
      domain: gateway.domain,
    },
    busyboxImage,
  };
}

export function syncerWorkload(
  { identity: { serverCa, clientCa }, syncer }: TenantPlan,
  config: SyncerConfig,
  script: string,
): Workload {
  const { startupProbe, readinessProbe } = probes(
    { port: SYNCER_PORT, scheme: 'HTTPS' },
    { live: '/readyz' },
  );
  return {
    replicas: 1,
    serviceAccountName: NAME,
    files: {
      'syncer.js': script,
      'config.json': JSON.stringify(config),
      'server-ca.crt': serverCa.cert,
      'client-ca.crt': clientCa.cert,
    },
    certificates: {
      serving: { ca: serverCa, commonName: NAME, hosts: [config.address.host] },
      client: {
        ca: clientCa,
        commonName: 'edge-cluster:syncer',
        organization: 'system:masters',
      },
    },
    volumes: [ACCOUNT_VOLUME],
    containers: [
      {
        name: NAME,
        image: syncer.image,
        command: ['node', ...NODE_FLAGS, filePath('syncer.js')],
        ports: [{ name: 'https', containerPort: SYNCER_PORT, protocol: 'TCP' }],
        resources: { requests: SYNCER_REQUESTS, limits: { memory: '256Mi' } },
        securityContext: RESTRICTED,
        volumeMounts: [
          { name: ACCOUNT_VOLUME.name, mountPath: ACCOUNT_DIR, readOnly: true },
        ],
        // The syncer starts beside the servers, and a restart would not end its wait for them.
        startupProbe: { ...startupProbe, failureThreshold: 3600 },
        readinessProbe,
        // `/readyz` also fails while the servers are down, which is no reason to restart.
        livenessProbe: { tcpSocket: { port: SYNCER_PORT }, ...LIVENESS_TIMING },
      },
    ],
  };
}
