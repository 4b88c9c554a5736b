import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import {
  coreServices,
  createServiceFactory,
  type PermissionsService,
} from '@backstage/backend-plugin-api';
import {
  mockCredentials,
  mockServices,
  startTestBackend,
  type TestBackend,
} from '@backstage/backend-test-utils';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import {
  notificationService,
  type NotificationSendOptions,
} from '@backstage/plugin-notifications-node';
// eslint-disable-next-line @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin.
import { edgeClusterPlugin } from '../../../../../plugins/edge-cluster-backend/src';
import { KEEP_ALIVE_MS, repoRoot } from '@edge-cluster/dev';
import type { JsonObject } from '@backstage/types';
import { parseAllDocuments } from 'yaml';
import {
  admin,
  env,
  eventually,
  GUESTS,
  hostKubectl,
  PLATFORM,
  type Caller,
} from '../../harness';
import { takeTokensFrom } from '../../harness/callers';
import { adminOf } from '../../support/HostProxy';
import { stackDir } from './describeStack';

const ORG = parseAllDocuments(
  readFileSync(join(repoRoot(), 'examples/org.yaml'), 'utf8'),
).map(document => document.toJS());

/** Sets a user's groups in the catalog, as the catalog would relate them. The user's token keeps those of examples/org.yaml. */
export function setGroups(name: string, groups: string[]): void {
  const entity = ORG.find(({ metadata }) => metadata.name === name);
  const type = entity.kind === 'User' ? 'memberOf' : 'childOf';
  entity.relations = groups.map(group => ({
    type,
    targetRef: `group:default/${group}`,
  }));
}

for (const { metadata, spec } of ORG) {
  setGroups(metadata.name, spec.memberOf ?? [spec.parent ?? []].flat());
}
const SERVICES = {
  admin: PLATFORM,
  'guests-ci': GUESTS,
  'retail-ci': 'group:default/retail',
};

let backend: TestBackend | undefined;
let databaseDir: string;
let lastConfig: JsonObject;

/** What the plugin has sent, oldest first. */
export const notifications: NotificationSendOptions[] = [];

function tokenOf(caller: Caller): string | undefined {
  if (caller === 'anonymous') {
    return undefined;
  }
  return caller in SERVICES
    ? mockCredentials.service.token({
        onBehalfOf: mockCredentials.service(caller),
        targetPluginId: 'edge-cluster',
      })
    : mockCredentials.user.token(`user:default/${caller}`);
}

const userInfo = createServiceFactory({
  service: coreServices.userInfo,
  deps: {},
  factory: () => ({
    async getUserInfo({ principal }) {
      const { userEntityRef } = principal as { userEntityRef: string };
      const user = ORG.find(
        ({ kind, metadata }) =>
          kind === 'User' && userEntityRef === `user:default/${metadata.name}`,
      );
      const groups: string[] = user.spec.memberOf;
      return {
        userEntityRef,
        ownershipEntityRefs: groups.map(name => `group:default/${name}`),
      };
    },
  }),
});

/** The permissions that the policy denies. It allows all others. */
export const deniedPermissions = new Set<string>();

type Decisions = Awaited<ReturnType<PermissionsService['authorize']>>;

const permissions = createServiceFactory({
  service: coreServices.permissions,
  deps: {},
  factory() {
    const decide = async (
      requests: Array<{ permission: { name: string } }>,
    ): Promise<Decisions> =>
      requests.map(({ permission }) => ({
        result: deniedPermissions.has(permission.name) ? 'DENY' : 'ALLOW',
      })) as Decisions;
    return { authorize: decide, authorizeConditional: decide };
  },
});

const recordedNotifications = createServiceFactory({
  service: notificationService,
  deps: {},
  factory: () => ({
    async send(options) {
      notifications.push(options);
    },
  }),
});

/** How the backend reaches the host: from outside, with the token of deploy/token.yaml. */
export async function hostConnection(): Promise<{
  url: string;
  token: string;
  caData: string;
}> {
  const file = `--filename=${join(repoRoot(), 'deploy/token.yaml')}`;
  await hostKubectl(['apply', file]);
  const { server } = await adminOf(hostKubectl);
  return eventually(async () => {
    const { data } = await hostKubectl.json<{ data: Record<string, string> }>([
      'get',
      file,
    ]);
    return { url: server, caData: data['ca.crt'], token: atob(data.token) };
  });
}

/** Makes each of the plugin's queries about names fail while `work` runs. */
export async function withoutDatabase(
  work: () => Promise<void>,
): Promise<void> {
  const database = new DatabaseSync(join(databaseDir, 'edge-cluster.sqlite'), {
    timeout: 5_000,
  });
  database.exec('ALTER TABLE name_claims RENAME TO away');
  try {
    await work();
  } finally {
    database.exec('ALTER TABLE away RENAME TO name_claims');
    database.close();
  }
}

/** The rows of one of the plugin's tables. */
export function readTable(table: string): unknown[] {
  const database = new DatabaseSync(join(databaseDir, 'edge-cluster.sqlite'), {
    timeout: 5_000,
  });
  try {
    return database.prepare(`SELECT * FROM ${table}`).all();
  } finally {
    database.close();
  }
}

export async function stopTestBackend(): Promise<void> {
  await backend?.stop();
  backend = undefined;
}

/** Starts the plugin, or starts it again with an empty database. `config` goes under `edgeCluster`, and `host` under its default host. */
export async function startPlugin({
  host,
  hosts,
  ...config
}: {
  host?: object;
  hosts?: object;
  [key: string]: unknown;
} = {}): Promise<void> {
  await stopTestBackend();
  const edgeCluster = {
    admins: [PLATFORM],
    access: {
      services: Object.entries(SERVICES).map(([subject, owner]) => ({
        subject,
        owners: [owner],
      })),
    },
    hosts: {
      default: {
        ...(await hostConnection()),
        workerPods: { allowedOwners: [GUESTS, PLATFORM] },
        ...host,
      },
      ...hosts,
    },
    ...config,
  };
  databaseDir = mkdtempSync(join(stackDir, 'database-'));
  lastConfig = edgeCluster;
  await restartPlugin();
}

/** Starts the plugin again, with the same config and the same database. */
export async function restartPlugin(): Promise<void> {
  await stopTestBackend();
  const database = {
    client: 'better-sqlite3',
    connection: { directory: databaseDir },
  };
  backend = await startTestBackend({
    features: [
      edgeClusterPlugin,
      mockServices.rootConfig.factory({
        data: { backend: { database }, edgeCluster: lastConfig },
      }),
      mockServices.httpAuth.factory({
        defaultCredentials: mockCredentials.none(),
      }),
      catalogServiceMock.factory({ entities: ORG }),
      userInfo,
      permissions,
      recordedNotifications,
    ],
  });
  backend.server.keepAliveTimeout = KEEP_ALIVE_MS;
  env.backendUrl = `http://127.0.0.1:${backend.server.port()}`;
  env.serviceToken = String(tokenOf('admin'));
  takeTokensFrom(async caller => tokenOf(caller));
  await eventually(async () =>
    expect((await admin.listClusters()).unavailableHosts).not.toContain(
      'default',
    ),
  );
}
