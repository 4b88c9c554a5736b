import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  coreServices,
  createServiceFactory,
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
import { repoRoot } from '@edge-cluster/dev';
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

const ORG = parseAllDocuments(
  readFileSync(join(repoRoot(), 'examples/org.yaml'), 'utf8'),
).map(document => document.toJS());
const SERVICES = {
  admin: PLATFORM,
  'guests-ci': GUESTS,
  'retail-ci': 'group:default/retail',
};

let backend: TestBackend | undefined;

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
  const database = { client: 'better-sqlite3', connection: ':memory:' };
  backend = await startTestBackend({
    features: [
      edgeClusterPlugin,
      mockServices.rootConfig.factory({
        data: { backend: { database }, edgeCluster },
      }),
      mockServices.httpAuth.factory({
        defaultCredentials: mockCredentials.none(),
      }),
      catalogServiceMock.factory({ entities: ORG }),
      userInfo,
      recordedNotifications,
    ],
  });
  env.backendUrl = `http://127.0.0.1:${backend.server.port()}`;
  env.serviceToken = String(tokenOf('admin'));
  takeTokensFrom(async caller => tokenOf(caller));
  await eventually(async () =>
    expect((await admin.listClusters()).unavailableHosts).not.toContain(
      'default',
    ),
  );
}
