import { join } from 'node:path';
import { chartRepository, type Sandbox } from '@edge-cluster/sandbox';
import { stringify } from 'yaml';
import { derivedSecret } from './devEnv.ts';
import type { Target } from './StackState.ts';
import type { Host } from './startHost.ts';

const SERVICE_SUBJECT = 'dev-admin';
const ADMINS = 'group:default/platform';
const TEAM_SERVICES = ['retail', 'guests'].map(team => ({
  subject: `${team}-ci`,
  owners: [`group:default/${team}`],
}));

interface Inputs {
  stateDir: string;
  serviceToken: string;
  target: Target;
  host: Host;
}

/** What can be asked for in the sandbox, which reaches no public image or chart. */
function sandboxOffer({ images, helmImage, kubeletSettings }: Sandbox): object {
  const { url, chart, versions } = chartRepository;
  return {
    distributions: {
      k3s: { versions: images.k3s },
      kubernetes: { versions: images.kubernetes },
    },
    profiles: { default: { kubelet: kubeletSettings } },
    helm: { image: helmImage, repositories: { sandbox: { url } } },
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

/** The Backstage config of one stack, as YAML. It holds the service token. */
export function generateConfig(inputs: Inputs): string {
  const { stateDir, serviceToken, target, host } = inputs;
  const { sandbox } = host;
  // One database for each host, since it holds the claims on that host's cluster names.
  const database = target.context
    ? `context-${encodeURIComponent(target.context)}`
    : 'sandbox';
  return stringify({
    backend: {
      database: {
        connection: { directory: join(stateDir, 'database', database) },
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
      hosts: {
        default: {
          kubeconfig: host.backendKubeconfig,
          context: target.context,
          exposure: target.exposure && { type: target.exposure },
          workerPods: { allowedOwners: ['group:default/guests', ADMINS] },
        },
      },
      ...(sandbox && sandboxOffer(sandbox)),
    },
  });
}
