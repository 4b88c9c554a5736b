import {
  durationUpTo,
  quantitySchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { placementFields, textMapSchema } from './fields';
import { oidcSchema } from './oidcSchema';

export const DEFAULT_TUNNEL_PORT = 8132;

const quantitiesSchema = textMapSchema.pipe(
  z.record(z.string(), quantitySchema),
);
const resourcesSchema = z.strictObject({
  requests: quantitiesSchema.optional(),
  limits: quantitiesSchema.optional(),
});

function requesting(
  cpu: string,
  memory: string,
): z.ZodDefault<typeof resourcesSchema> {
  return resourcesSchema.default({ requests: { cpu, memory } });
}

const flagsSchema = z
  .record(
    z
      .string()
      .regex(
        /^[a-z][a-z0-9-]*$/,
        'must be a flag name without the leading dashes',
      ),
    textMapSchema.valueType,
  )
  .default({});

const registryMapSchema = z.record(
  z.string(),
  z.record(z.string(), z.unknown()),
);

/** flannel's backend, in k3s's words, or `none` where an add-on brings the pod network. */
export const podNetworkSchema = z.enum([
  'vxlan',
  'host-gw',
  'wireguard-native',
  'none',
]);

export const profileSchema = z.strictObject({
  description: z.string().optional(),
  maxLife: durationUpTo('3650d').optional(),
  resources: z
    .strictObject({
      server: requesting('100m', '384Mi'),
      controllerManager: requesting('25m', '64Mi'),
      scheduler: requesting('10m', '32Mi'),
      tunnel: requesting('5m', '24Mi'),
      datastore: requesting('50m', '96Mi'),
      worker: requesting('100m', '256Mi'),
      helm: requesting('10m', '64Mi'),
    })
    .prefault({}),
  quota: quantitiesSchema.default({}),
  limitRange: z
    .strictObject({
      defaultRequest: quantitiesSchema.default({ cpu: '10m', memory: '32Mi' }),
      default: quantitiesSchema.optional(),
      max: quantitiesSchema.optional(),
    })
    .prefault({}),
  // It has no default, which would change the applied config of every cluster.
  sharedNodes: z
    .strictObject({
      quota: quantitiesSchema.optional(),
      defaultRequests: quantitiesSchema.optional(),
      defaultLimits: quantitiesSchema.optional(),
    })
    .optional(),
  ...placementFields,
  priorityClassName: z.string().optional(),
  storageClassName: z.string().optional(),
  workerStorageSize: quantitySchema.default('10Gi'),
  workerIdleTime: durationUpTo('1d').default('10m'),
  workerDrainTime: durationUpTo('1d').default('5m'),
  podNetwork: podNetworkSchema.default('vxlan'),
  k3sDisable: z
    .array(
      z.enum([
        'coredns',
        'servicelb',
        'traefik',
        'local-storage',
        'metrics-server',
        'runtimes',
      ]),
    )
    .default(['metrics-server']),
  k3sSystemRegistry: z.string().min(1).optional(),
  k3sRegistries: z
    .strictObject({
      mirrors: registryMapSchema.optional(),
      configs: registryMapSchema.optional(),
    })
    .optional(),
  imagePullPolicy: z
    .enum(['Always', 'IfNotPresent', 'Never'])
    .default('IfNotPresent'),
  imagePullSecrets: z.array(z.string().min(1)).default([]),
  apiPort: z.int().min(1).max(65535).optional(),
  tunnelPort: z
    .int()
    .min(1)
    .max(65535)
    .refine(
      port => port !== 6443 && port !== 7443,
      'must not be 6443 or 7443, which APIs have by default',
    )
    .optional(),
  kubelet: z.record(z.string(), z.unknown()).default({}),
  serverArgs: z
    .strictObject({
      apiServer: flagsSchema.refine(flags => !('authorization-mode' in flags), {
        path: ['authorization-mode'],
        error:
          'cannot be set: the backend gives each API server an authorization-config, which excludes this flag',
      }),
      controllerManager: flagsSchema,
      scheduler: flagsSchema,
    })
    .prefault({}),
  serverEnv: textMapSchema.default({}),
  gcPercent: z.int().min(10).max(1000).optional(),
  oidc: oidcSchema.optional(),
});

export type Profile = z.output<typeof profileSchema>;
