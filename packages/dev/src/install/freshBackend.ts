import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { FRESH_APP_PORT, FRESH_APP_URL, LOOPBACK } from '../stack/addresses.ts';
import { readDevEnv, type DevEnv } from '../stack/devEnv.ts';
import { hostConfig, sandboxOffer } from '../stack/generateConfig.ts';
import { answers, waitFor } from '../stack/readiness.ts';
import type { StackState, Target } from '../stack/StackState.ts';
import type { Host } from '../stack/startHost.ts';
import { writeJson, writePrivate } from '../system/files.ts';
import type { HostAccount } from '../stack/HostAccount.ts';
import type { Variant } from './variants.ts';

export interface Surroundings {
  appDir: string;
  /** The stack whose host it uses. */
  stack: StackState;
  host: Host;
  target: Target;
  account: HostAccount;
  /** A PostgreSQL connection string. */
  database: string;
}

const NEEDED_PATHS = [
  '/.backstage/health/v1/readiness',
  '/api/catalog/entities/by-name/user/default/guest',
  '/api/catalog/entities/by-name/group/default/guests',
  '/api/catalog/entities/by-name/template/default/edge-cluster-create',
  '/api/catalog/entities/by-name/template/default/edge-cluster-delete',
];

/** What an adopter sets for their own surroundings, and a token for the tests. */
function localConfig(
  { frontend }: Variant,
  { host, target, account, database }: Surroundings,
  token: string,
): object {
  const subject = 'install-check';
  const admins = ['group:default/platform'];
  return {
    app: { baseUrl: FRESH_APP_URL, packageName: frontend },
    backend: {
      baseUrl: FRESH_APP_URL,
      listen: { host: LOOPBACK, port: FRESH_APP_PORT },
      database: { client: 'pg', connection: database, prefix: `${frontend}_` },
      auth: {
        externalAccess: [{ type: 'static', options: { token, subject } }],
      },
    },
    edgeCluster: {
      admins,
      access: { services: [{ subject, owners: admins }] },
      hosts: {
        default: {
          ...hostConfig(host, target),
          kubeconfig: account.kubeconfig,
          namespace: account.namespace,
        },
      },
      ...(host.sandbox && sandboxOffer(host.sandbox)),
    },
  };
}

/** Starts the fresh app's backend, which also serves its frontend, and writes an env.json for the tests. */
export async function startFreshBackend(
  variant: Variant,
  surroundings: Surroundings,
): Promise<void> {
  const { appDir, stack } = surroundings;
  const state = stack.freshApp;
  const serviceToken = state.serviceToken();
  writePrivate(
    state.configPath,
    stringify(localConfig(variant, surroundings, serviceToken)),
  );
  rmSync(state.backend.logPath, { force: true });
  await state.backend.start(
    [
      ...['--require', '@backstage/cli/config/nodeTransform.cjs'],
      join(appDir, variant.backendEntry),
      ...['--config', join(appDir, variant.config)],
      ...['--config', state.configPath],
    ],
    {
      cwd: join(appDir, 'packages/backend'),
      // Guest sign-in works only in development. The template would read the user's own token.
      env: { NODE_ENV: 'development', GITHUB_TOKEN: undefined },
    },
  );
  for (const path of NEEDED_PATHS) {
    await waitFor(state.backend, `${path} in the fresh app`, () =>
      answers(`${FRESH_APP_URL}${path}`, serviceToken),
    );
  }
  writeJson(state.envPath, {
    ...readDevEnv(stack.dir),
    appUrl: FRESH_APP_URL,
    backendUrl: FRESH_APP_URL,
    serviceToken,
  } satisfies DevEnv);
}
