// The syncer runs one cluster's pods on the host's own nodes. docs/architecture.md explains how.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  SHARED_NODE,
  type SyncerConfig,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { copyHostEvents } from './cluster/events.ts';
import { keepOwnObjects } from './cluster/ownObjects.ts';
import { createContext } from './Context.ts';
import { Api } from './kube/Api.ts';
import { syncIngresses } from './network/ingresses.ts';
import { syncPolicies } from './network/policies.ts';
import { Services } from './network/Services.ts';
import { Launcher } from './pods/Launcher.ts';
import { Pods } from './pods/Pods.ts';
import { serve } from './server/serve.ts';
import { Claims } from './storage/Claims.ts';

function read(dir: string, name: string): string {
  return readFileSync(join(dir, name), 'utf8');
}

async function main(dir: string): Promise<void> {
  const config: SyncerConfig = JSON.parse(read(dir, 'config.json'));
  const serverCa = read(dir, 'server-ca.crt');
  const pair = (name: string): { cert: string; key: string } => ({
    cert: read(dir, `${name}.crt`),
    key: read(dir, `${name}.key`),
  });
  const context = createContext(
    config,
    new Api({ ...config.api, tls: { ca: serverCa, ...pair('client') } }),
    new Api({
      host: String(process.env.KUBERNETES_SERVICE_HOST),
      port: Number(process.env.KUBERNETES_SERVICE_PORT),
      tls: { ca: read(config.accountDir, 'ca.crt') },
      token: () => read(config.accountDir, 'token').trim(),
    }),
  );
  const { routes, ...host } = context.host;
  const informers = [...Object.values(context.tenant), ...Object.values(host)];
  const services = new Services(context);
  const claims = new Claims(context);
  let stage: 'listing' | 'syncing' | 'synced' = 'listing';
  serve({
    context,
    services,
    tls: { ...pair('serving'), ca: [serverCa, read(dir, 'client-ca.crt')] },
    hasListed: () => stage !== 'listing',
    isReady: () =>
      stage === 'synced' &&
      context.tenant.pods.isCurrent &&
      Boolean(context.tenant.nodes.get(SHARED_NODE)),
  });
  const routesListed = config.gateway && routes.start();

  // Nothing is written before both sides are known, so an unreachable cluster never looks like an empty one.
  await Promise.all(informers.map(informer => informer.start()));
  stage = 'syncing';
  copyHostEvents(context);
  // A host whose Gateway API is missing or broken still runs pods.
  void Promise.resolve(routesListed).then(() => syncIngresses(context));
  // A pod needs the addresses of Services for its variables.
  await Promise.all([
    keepOwnObjects(context, services, serverCa),
    services.start(),
    claims.start(),
    syncPolicies(context),
  ]);
  await new Pods(context, new Launcher(context, services, claims)).start();
  stage = 'synced';
}

// As the first process of its container, the syncer gets no default handler. Every write is safe to cut short.
process.on('SIGTERM', () => process.exit());
void main(dirname(process.argv[1]));
