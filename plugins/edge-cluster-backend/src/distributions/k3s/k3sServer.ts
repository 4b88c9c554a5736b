import { SERVER_PORT } from '../../model/names';
import { pairFiles } from '../../pki/certificates';
import {
  hasExternalCloudProvider,
  TenantPlan,
  Workload,
} from '../Distribution';
import {
  API_SERVER_FLAGS,
  apiServerFiles,
  datastoreClientCertificate,
} from '../common/apiServerConfig';
import {
  DATA_VOLUME,
  electionFlags,
  emptyDirs,
  envVars,
  filePath,
  FILES_DIR,
  type Flags,
  IN_FLIGHT_FLAGS,
  keyValues,
  probes,
  RESTRICTED,
  runtimeEnv,
} from '../common/containers';
import { CLIENT_PORT, datastoreUrls, memberHosts } from '../common/datastore';
import { resourcesOf } from '../common/resources';
import { controllerManagerArgs } from '../common/sharedNodes';

export const K3S_DATA_DIR = '/var/lib/rancher/k3s';

/**
 * k3s overwrites these files from its datastore, so they must be its own, writable copies.
 * Leftovers of an earlier start can be fatally "newer than datastore", so each start begins afresh.
 * k3s gives etcd five seconds, so the script first gives it a minute. The image has no nc.
 */
function startScript({ spec }: TenantPlan, seeded: string[]): string {
  return `set -eu
trap exit TERM INT
for try in $(seq 120); do
  for host in ${memberHosts(spec.servers).join(' ')}; do
    if telnet "$host" ${CLIENT_PORT} < /dev/null > /dev/null 2>&1; then break 2; fi
  done
  sleep 0.5
done
umask 077
rm -rf ${K3S_DATA_DIR}/server
mkdir -p ${K3S_DATA_DIR}/server/tls
for file in ${seeded.join(' ')}; do
  cat "${FILES_DIR}/$file" > "${K3S_DATA_DIR}/server/tls/$file"
done
${runK3s(`/bin/k3s server --config ${filePath('config.yaml')}`)}`;
}

// k3s exits if it loses its own leader election, which no flag turns off. A restarted pod keeps the Lease.
const PATIENT_ELECTION = {
  CATTLE_ELECTION_LEASE_DURATION: '10m',
  CATTLE_ELECTION_RENEW_DEADLINE: '9m',
};

/** Turns off all that k3s has for real nodes. */
const WITH_SHARED_NODES = {
  // k3s's tunnel server refuses to dial a kubelet that has opened no tunnel.
  'egress-selector-mode': 'disabled',
  'flannel-backend': 'none',
  'disable-scheduler': true,
  'disable-cloud-controller': true,
  'disable-kube-proxy': true,
  'disable-network-policy': true,
  // Its Jobs name a priority class, which shared nodes refuse.
  'disable-helm-controller': true,
  disable: [
    'coredns',
    'servicelb',
    'traefik',
    'local-storage',
    'metrics-server',
    'runtimes',
  ],
  'kube-scheduler-arg': [],
  'kube-cloud-controller-manager-arg': [],
};

function serverConfig(plan: TenantPlan): object {
  const { spec, profile, api } = plan;
  const args = (flags?: Flags): string[] =>
    keyValues({ ...electionFlags(plan), ...flags });
  const external = hasExternalCloudProvider(plan);
  return {
    'disable-agent': true,
    'data-dir': K3S_DATA_DIR,
    'write-kubeconfig': `${K3S_DATA_DIR}/k3s.yaml`,
    'token-file': filePath('server-token'),
    'agent-token-file': filePath('agent-token'),
    'datastore-endpoint': datastoreUrls(plan),
    'datastore-cafile': filePath('datastore-ca.crt'),
    'datastore-certfile': filePath('datastore-client.crt'),
    'datastore-keyfile': filePath('datastore-client.key'),
    'tls-san': api.names,
    'cluster-cidr': spec.network.podCidr,
    'service-cidr': spec.network.serviceCidr,
    'egress-selector-mode': 'cluster',
    'flannel-backend': profile.podNetwork,
    // The pod network that replaces flannel brings its own policies.
    ...(profile.podNetwork === 'none' && { 'disable-network-policy': true }),
    ...(external && { 'disable-cloud-controller': true }),
    // ServiceLB would keep k3s's own cloud controller running, and fight the cloud's over each load balancer.
    disable: [
      ...new Set([...profile.k3sDisable, ...(external ? ['servicelb'] : [])]),
    ],
    'kube-apiserver-arg': keyValues({
      ...API_SERVER_FLAGS,
      ...IN_FLIGHT_FLAGS,
      ...profile.serverArgs.apiServer,
    }),
    'kube-controller-manager-arg': args(
      controllerManagerArgs(plan, '*,tokencleaner'),
    ),
    'kube-scheduler-arg': args(profile.serverArgs.scheduler),
    'kube-cloud-controller-manager-arg': args({
      // A node with a new address keeps exiting until this timer has corrected its Node. The default is 1m.
      'node-status-update-frequency': '5s',
    }),
    'system-default-registry': profile.k3sSystemRegistry,
    ...(spec.workers.shared && WITH_SHARED_NODES),
  };
}

export function k3sServer(plan: TenantPlan, image: string): Workload {
  const { identity, profile } = plan;
  const seeded = {
    ...pairFiles('server-ca', identity.serverCa),
    ...pairFiles('client-ca', identity.clientCa),
    ...pairFiles('request-header-ca', identity.requestHeaderCa),
    'service.key': identity.serviceAccountKey,
  };
  // k3s would turn an empty list into a flag with an empty value.
  const config = Object.entries(serverConfig(plan)).filter(
    ([, value]) => !Array.isArray(value) || value.length > 0,
  );
  const resources = resourcesOf(plan, 'server', {
    alsoRuns: plan.spec.workers.shared
      ? ['controllerManager']
      : ['controllerManager', 'scheduler'],
  });
  return {
    files: {
      ...seeded,
      ...apiServerFiles(plan),
      'server-token': identity.serverToken,
      'agent-token': identity.agentToken,
      'config.yaml': JSON.stringify(Object.fromEntries(config)),
      'start.sh': startScript(plan, Object.keys(seeded)),
    },
    certificates: datastoreClientCertificate(plan),
    volumes: emptyDirs('node', 'tmp'),
    containers: [
      {
        name: 'k3s',
        image,
        command: ['/bin/sh', filePath('start.sh')],
        env: envVars({
          HOME: '/tmp',
          ...(plan.spec.servers === 1 && PATIENT_ELECTION),
          ...runtimeEnv(profile, resources),
          ...profile.serverEnv,
        }),
        ports: [{ name: 'https', containerPort: SERVER_PORT, protocol: 'TCP' }],
        resources,
        securityContext: RESTRICTED,
        volumeMounts: [
          { name: DATA_VOLUME, mountPath: K3S_DATA_DIR },
          { name: 'node', mountPath: '/etc/rancher/node' },
          { name: 'tmp', mountPath: '/tmp' },
        ],
        ...probes(
          { port: SERVER_PORT, scheme: 'HTTPS' },
          { started: '/ping', live: '/ping', ready: '/readyz' },
        ),
      },
    ],
  };
}

/** Runs k3s and exits with 1. k3s exits with 0 on a failure, and the kubelet would then keep no log lines. */
export function runK3s(command: string): string {
  return `${command} &
trap 'kill $!; wait $!; exit' TERM INT
wait $!
exit 1
`;
}
