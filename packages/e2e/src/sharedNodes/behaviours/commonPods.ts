import { nodeJsImage } from '@edge-cluster/sandbox';
import {
  IDLE,
  WEB_PORT,
  configMap,
  manifest,
  mounting,
  pod,
  secret,
  serve,
  service,
  type PodOptions,
} from '../objects';
import type { Tenant } from '../Tenant';

export function field(fieldPath: string): object {
  return { fieldRef: { fieldPath } };
}

/** Runs a Node.js program in place of the script. */
export function runningNodeJs(program: string): PodOptions['main'] {
  return { image: nodeJsImage, command: ['node', '--eval', program] };
}

const web = { main: { ports: [{ name: 'page', containerPort: WEB_PORT }] } };

const client = pod('client', IDLE, {
  serviceAccountName: 'reader',
  annotations: { 'example.com/note': 'noted' },
  ...mounting(
    {
      settings: { configMap: { name: 'settings' } },
      login: {
        secret: {
          secretName: 'login',
          items: [{ key: 'password', path: 'deep/word', mode: 0o400 }],
        },
      },
      absent: { secret: { secretName: 'absent', optional: true } },
      all: {
        projected: {
          sources: [
            { configMap: { name: 'settings' } },
            { secret: { name: 'login' } },
            {
              downwardAPI: {
                items: [{ path: 'name', ...field('metadata.name') }],
              },
            },
            { serviceAccountToken: { path: 'token', audience: 'vault' } },
          ],
        },
      },
    },
    {
      volumeMounts: [
        { name: 'settings', mountPath: '/etc/colour', subPath: 'colour' },
      ],
      resources: { limits: { memory: '64Mi' } },
      envFrom: [
        { configMapRef: { name: 'settings' } },
        { secretRef: { name: 'login' }, prefix: 'DB_' },
        { configMapRef: { name: 'absent', optional: true } },
      ],
      env: [
        ...Object.entries({
          COLOUR: { configMapKeyRef: { name: 'settings', key: 'colour' } },
          PASSWORD: { secretKeyRef: { name: 'login', key: 'password' } },
          ABSENT: {
            secretKeyRef: { name: 'absent', key: 'a', optional: true },
          },
          POD_NAME: field('metadata.name'),
          POD_NAMESPACE: field('metadata.namespace'),
          POD_UID: field('metadata.uid'),
          POD_APP: field("metadata.labels['app']"),
          POD_NOTE: field("metadata.annotations['example.com/note']"),
          POD_ACCOUNT: field('spec.serviceAccountName'),
          POD_NODE: field('spec.nodeName'),
          POD_IP: field('status.podIP'),
          MEMORY: {
            resourceFieldRef: { resource: 'limits.memory', divisor: '1Mi' },
          },
        }).map(([name, valueFrom]) => ({ name, valueFrom })),
        { name: 'size', value: 'from env' },
        {
          name: 'EXPANDED',
          value:
            '$(COLOUR) $(POD_NAME) $(DB_password) $(WEB_SERVICE_PORT) $$(COLOUR) $(UNKNOWN)',
        },
      ],
    },
  ),
});

/** Starts the pods that many behaviours look at, and none changes: `client`, `web` and `other/web`. */
export async function startCommonPods(tenant: Tenant): Promise<void> {
  await tenant.addNamespaces('default', 'other', 'guarded');
  await tenant.apply(
    service('web'),
    service('other/web'),
    service('shadowed'),
    manifest('v1', 'ServiceAccount', 'reader'),
    configMap('settings', {
      colour: 'green',
      size: 'from envFrom',
      SHADOWED_SERVICE_HOST: 'from envFrom',
    }),
    secret('login', { password: 'sesame' }),
    configMap('other/settings', { colour: 'red' }),
  );
  await tenant.apply(
    client,
    pod('web', serve('web in default'), web),
    pod('other/web', serve('web in other'), web),
  );
  await Promise.all(['client', 'web', 'other/web'].map(p => tenant.ready(p)));
}
