import { chartRepository, type Sandbox } from '@edge-cluster/sandbox';
import { stringify } from 'yaml';
import { backendUrl, KEEP_ALIVE_MS } from './addresses.ts';
import { derivedSecret } from './devEnv.ts';
import { POOLED } from './pools.ts';
import type { Hosts, Target } from './StackState.ts';
import type { Host } from './startHost.ts';
import { storeOf } from './store.ts';

const SERVICE_SUBJECT = 'dev-admin';
export const ADMINS = 'group:default/platform';
const EXAMPLE_GROUPS = [
  'guests',
  'platform',
  'retail',
  'retail-north',
  'help-desk',
].map(name => `group:default/${name}`);
const TEAM_SERVICES = ['retail', 'guests'].map(team => ({
  subject: `${team}-ci`,
  owners: [`group:default/${team}`],
}));

/** The default requests with a quarter of the CPU, so that two cores have room for the clusters of several test files. */
const SANDBOX_RESOURCES = {
  server: { requests: { cpu: '25m', memory: '384Mi' } },
  controllerManager: { requests: { cpu: '6m', memory: '64Mi' } },
  tunnel: { requests: { cpu: '1m', memory: '24Mi' } },
  datastore: { requests: { cpu: '12m', memory: '96Mi' } },
  worker: { requests: { cpu: '25m', memory: '256Mi' } },
};

interface Inputs {
  databaseDir: string;
  serviceToken: string;
  target: Target;
  hosts: Hosts;
}

/** What can be asked for in the sandbox, which reaches no public image or chart. */
export function sandboxOffer(
  {
    images,
    mirror,
    helmImage,
    kustomizeImage,
    nodeJsImage,
    coreDnsImage,
    workloadImage,
    kubeletSettings,
  }: Sandbox,
  gcPercent?: number,
): object {
  const { url, chart, versions } = chartRepository;
  return {
    distributions: {
      k3s: { versions: images.k3s },
      kubernetes: { versions: images.kubernetes },
    },
    profiles: {
      default: {
        kubelet: kubeletSettings,
        resources: SANDBOX_RESOURCES,
        gcPercent,
      },
      small: { kubelet: kubeletSettings },
    },
    helm: { image: helmImage, repositories: { sandbox: { url } } },
    kustomize: { image: kustomizeImage, transferImage: workloadImage },
    syncer: { image: nodeJsImage, dnsImage: coreDnsImage },
    deviceUpgrades: mirror && {
      mirrors: { k3s: mirror.url, kubernetes: mirror.url },
      digests: mirror.digests,
    },
    addons: {
      hello: {
        description: 'A web server that shows one message',
        helm: { repository: { url }, chart, version: versions[0] },
        namespace: 'hello',
        openValues: ['message', 'replicas'],
      },
    },
  };
}

export function hostConfig(
  host: Host,
  { context, exposure, namespace }: Target,
): object {
  return {
    kubeconfig: host.backendKubeconfig,
    context,
    namespace,
    exposure: exposure && { type: exposure },
    // Test files run side by side, and each frees its room when it ends.
    whenFull: host.sandbox && 'wait',
    workerPods: { allowedOwners: ['group:default/guests', ADMINS] },
    sharedNodes: { allowedOwners: EXAMPLE_GROUPS },
    gateway: host.sandbox?.gateway,
  };
}

/** The Backstage config of one stack, as YAML. It holds the service token. */
export function generateConfig(inputs: Inputs): string {
  const { databaseDir, serviceToken, target, hosts } = inputs;
  const { port, bucket } = target;
  const { sandbox, workloadImage } = hosts.default;
  return stringify({
    // The app has its own server, so the backend need not compile a second config schema at each start.
    app: { disableConfigInjection: true },
    backend: {
      ...(port && { baseUrl: backendUrl(port), listen: { port } }),
      server: { keepAliveTimeout: KEEP_ALIVE_MS },
      database: {
        connection: { directory: databaseDir },
      },
      auth: {
        externalAccess: [
          { token: serviceToken, subject: SERVICE_SUBJECT },
          ...TEAM_SERVICES.map(({ subject }) => ({
            token: derivedSecret(serviceToken, subject),
            subject,
          })),
        ].map(options => ({ type: 'static', options })),
      },
    },
    auth: {
      providers: {
        example: { secret: derivedSecret(serviceToken, 'example-users') },
      },
    },
    edgeCluster: {
      admins: [ADMINS],
      access: {
        services: [
          { subject: SERVICE_SUBJECT, owners: [ADMINS] },
          ...TEAM_SERVICES,
        ],
      },
      hosts: Object.fromEntries(
        Object.entries(hosts).map(([name, host]) => [
          name,
          hostConfig(host, target),
        ]),
      ),
      pools: POOLED.map(pool => ({
        ...pool,
        size: target.poolSize ?? 0,
      })),
      backups: {
        s3: {
          ...storeOf(serviceToken, bucket),
          region: 'us-east-1',
          forcePathStyle: true,
        },
        keys: [
          { id: 'dev', secret: derivedSecret(serviceToken, 'backup-key') },
        ],
        transferImage: workloadImage,
      },
      ...(sandbox && sandboxOffer(sandbox, target.gcPercent)),
    },
  });
}
