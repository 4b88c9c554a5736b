import { z } from 'zod';
import type { DistributionsConfig } from '../config/distributionsSchema';
import type { Profile } from '../config/profileSchema';
import type { AllTrue, Mirrors } from './frozen';

// The parts of the config that are stored on hosts. These schemas import no live one, so a new rule for the config
// cannot make a stored copy unreadable. They check only shapes, and drop the fields that a later release has added.

const text = z.string().optional();
const texts = z.array(z.string());
const textMap = z.record(z.string(), z.string());
const anyMap = z.record(z.string(), z.unknown());

const resources = z.object({
  requests: textMap.optional(),
  limits: textMap.optional(),
});

export const storedPlacementSchema = z.object({
  nodeSelector: textMap,
  tolerations: z.array(
    z.object({
      key: text,
      operator: z.enum(['Exists', 'Equal']).optional(),
      value: text,
      effect: z
        .enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute'])
        .optional(),
      tolerationSeconds: z.int().optional(),
    }),
  ),
});

export const storedSharedNodesSchema = z.object({
  images: z.object({ image: z.string(), dnsImage: z.string() }),
  placement: storedPlacementSchema.extend({ runtimeClassName: text }),
});

export const storedProfileSchema = z.object({
  description: text,
  maxLife: text,
  resources: z.object({
    server: resources,
    controllerManager: resources,
    scheduler: resources,
    tunnel: resources.default({ requests: { cpu: '5m', memory: '24Mi' } }),
    datastore: resources,
    worker: resources,
    helm: resources,
  }),
  quota: textMap,
  limitRange: z.object({
    defaultRequest: textMap,
    default: textMap.optional(),
    max: textMap.optional(),
  }),
  sharedNodes: z
    .object({
      quota: textMap.optional(),
      defaultRequests: textMap.optional(),
      defaultLimits: textMap.optional(),
    })
    .optional(),
  ...storedPlacementSchema.shape,
  priorityClassName: text,
  storageClassName: text,
  workerStorageSize: z.string(),
  workerIdleTime: z.string(),
  workerDrainTime: z.string(),
  podNetwork: z.enum(['vxlan', 'host-gw', 'wireguard-native', 'none']),
  k3sDisable: z.array(
    z.enum([
      'coredns',
      'servicelb',
      'traefik',
      'local-storage',
      'metrics-server',
      'runtimes',
    ]),
  ),
  k3sSystemRegistry: text,
  k3sRegistries: z
    .object({
      mirrors: z.record(z.string(), anyMap).optional(),
      configs: z.record(z.string(), anyMap).optional(),
    })
    .optional(),
  imagePullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']),
  imagePullSecrets: texts,
  apiPort: z.int().optional(),
  tunnelPort: z.int().optional(),
  kubelet: anyMap,
  serverArgs: z.object({
    apiServer: textMap,
    controllerManager: textMap,
    scheduler: textMap,
  }),
  serverEnv: textMap,
  gcPercent: z.int().optional(),
  oidc: z
    .object({
      issuerUrl: z.string(),
      clientId: z.string(),
      usernameClaim: z.string(),
      groupsClaim: z.string(),
      extraScopes: texts,
      caData: text,
      bindRoles: z.boolean(),
      usernameFormat: z.string(),
      groupFormat: z.string(),
      claimValues: z.array(z.object({ ref: z.string(), value: z.string() })),
    })
    .optional(),
});

export const storedDistributionsSchema = z.object({
  k3s: z.object({
    versions: z.array(
      z.object({
        version: z.string(),
        images: z.object({
          server: text,
          worker: text,
          datastore: text,
          busybox: text,
        }),
      }),
    ),
  }),
  kubernetes: z.object({
    versions: z.array(
      z.object({
        version: z.string(),
        images: z.object({
          apiServer: text,
          controllerManager: text,
          scheduler: text,
          worker: text,
          datastore: text,
          pause: text,
          kubeProxy: text,
          coreDns: text,
          flannel: text,
          flannelCni: text,
          tunnelServer: text,
          tunnelAgent: text,
          localPath: text,
          busybox: text,
        }),
      }),
    ),
  }),
});

/** Fails to compile when the config has outgrown its stored form. */
export type HeldToLiveTypes = AllTrue<
  [
    Mirrors<z.infer<typeof storedProfileSchema>, Profile>,
    Mirrors<z.infer<typeof storedDistributionsSchema>, DistributionsConfig>,
  ]
>;
