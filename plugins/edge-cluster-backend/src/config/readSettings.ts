import type { Config } from '@backstage/config';
import { InputError } from '@backstage/errors';
import {
  dnsLabelSchema,
  durationSchema,
  durationUpTo,
  parseDurationSeconds,
  parseInput,
  quantitySchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { durationMs, quantityOf } from '../util/units';
import {
  addonCatalogSchema,
  AddonConfig,
  helmSettingsSchema,
  kustomizeSettingsSchema,
} from './addonSchema';
import { backupsSchema } from './backupsSchema';
import { deviceUpgradesSchema } from './deviceUpgradesSchema';
import { distributionsSchema } from './distributionsSchema';
import { normalizedOwnerSchema } from './fields';
import { HostConfig, hostSchema } from './hostSchema';
import { poolSchema } from './poolSchema';
import { DEFAULT_TUNNEL_PORT, Profile, profileSchema } from './profileSchema';

/** The shortest life of a token that an API server will issue. */
export const MIN_TOKEN_SECONDS = 600;

const tokenLifeSchema = durationSchema.refine(
  life => (parseDurationSeconds(life) ?? 0) >= MIN_TOKEN_SECONDS,
  'must be at least 10m',
);

const hasKeys = (map: object): boolean => Object.keys(map).length > 0;

export const settingsSchema = z
  .strictObject({
    hosts: z
      .record(dnsLabelSchema, hostSchema)
      .refine(hasKeys, 'needs at least one host'),
    defaultHost: z.string().optional(),
    distributions: distributionsSchema.prefault({}),
    profiles: z
      .record(dnsLabelSchema, profileSchema)
      .refine(hasKeys, 'needs at least one profile')
      .prefault({ default: {} }),
    defaultProfile: z.string().optional(),
    pools: z.array(poolSchema).default([]),
    rolloutBatchSize: z.int().min(1).default(5),
    expiryWarning: durationUpTo('365d').default('1d'),
    deviceGraceTime: durationUpTo('7d').default('5m'),
    addons: addonCatalogSchema.default({}),
    addonCheckInterval: durationUpTo('1d').default('1m'),
    addonBatchSize: z.int().min(1).default(5),
    helm: helmSettingsSchema.prefault({}),
    kustomize: kustomizeSettingsSchema.prefault({}),
    syncer: z
      .strictObject({
        image: z.string().min(1).default('docker.io/library/node:24-alpine'),
        dnsImage: z
          .string()
          .min(1)
          .default('registry.k8s.io/coredns/coredns:v1.12.1'),
      })
      .prefault({}),
    deviceUpgrades: deviceUpgradesSchema.prefault({}),
    backups: backupsSchema.optional(),
    admins: z.array(normalizedOwnerSchema).default([]),
    access: z
      .strictObject({
        requireOwnership: z.boolean().default(true),
        includeChildGroups: z.boolean().default(true),
        recheckGroups: z.boolean().default(true),
        services: z
          .array(
            z.strictObject({
              subject: z.string().min(1),
              owners: z.array(normalizedOwnerSchema),
            }),
          )
          .default([]),
      })
      .prefault({}),
    limits: z
      .strictObject({
        maxWorkers: z.int().min(0).default(10),
        maxClustersPerOwner: z.int().min(0).optional(),
        maxClustersPerHost: z.int().min(0).optional(),
        maxStorageSize: quantitySchema.default('20Gi'),
        defaultKubeconfigTtl: tokenLifeSchema.default('8h'),
        maxKubeconfigTtl: tokenLifeSchema.default('7d'),
        credentialTtl: tokenLifeSchema.default('3d'),
        defaultJoinTokenTtl: durationUpTo('3650d').default('1h'),
        maxJoinTokenTtl: durationUpTo('3650d').default('7d'),
        maxRestrictedJoinTokenTtl: durationUpTo('3650d').default('365d'),
      })
      .prefault({}),
    kubernetesPlugin: z
      .strictObject({ enabled: z.boolean().default(false) })
      .prefault({}),
    catalog: z
      .strictObject({ namespace: dnsLabelSchema.default('default') })
      .prefault({}),
  })
  .superRefine((config, context) => {
    for (const [key, list] of [
      ['defaultHost', 'hosts'],
      ['defaultProfile', 'profiles'],
    ] as const) {
      if (config[key] && !Object.hasOwn(config[list], config[key])) {
        context.addIssue({
          code: 'custom',
          path: [key],
          message: `must name one of the ${list}`,
        });
      }
    }
    for (const [name, profile] of Object.entries(config.profiles)) {
      const { apiPort, tunnelPort = DEFAULT_TUNNEL_PORT } = profile;
      if (apiPort === tunnelPort) {
        context.addIssue({
          code: 'custom',
          path: ['profiles', name, 'tunnelPort'],
          message: `must differ from the API's port, ${apiPort}`,
        });
      }
    }
  });

/** How long a kind of credential may last. */
export interface TtlLimits {
  defaultSeconds: number;
  minSeconds: number;
  maxSeconds: number;
  /** The bounds as the config writes them, such as "from 10m to 7d". */
  range: string;
}

/** The `edgeCluster` config, checked and with its defaults filled in. */
export interface Settings
  extends Omit<
    z.output<typeof settingsSchema>,
    'hosts' | 'profiles' | 'addons'
  > {
  addons: Map<string, AddonConfig>;
  addonCheckMs: number;
  expiryWarningMs: number;
  deviceGraceMs: number;
  maxStorageBytes: number;
  kubeconfigTtl: TtlLimits;
  joinTokenTtl: TtlLimits;
  /** For a token that is bound to a name, or needs approval. */
  restrictedJoinTokenTtl: TtlLimits;
  /** How long a token lasts in the Secret of a `credentials` entry. */
  credentialTtlMs: number;
  hosts: Map<string, HostConfig>;
  defaultHost: string;
  profiles: Map<string, Profile>;
  defaultProfile: string;
}

function defaultOf(names: string[]): string {
  return names.includes('default') ? 'default' : names[0];
}

function shorter(a: string, b: string): string {
  return durationMs(a) <= durationMs(b) ? a : b;
}

function longer(a: string, b: string): string {
  return shorter(a, b) === a ? b : a;
}

function ttlLimits(min: string, preferred: string, max: string): TtlLimits {
  return {
    minSeconds: durationMs(min) / 1000,
    defaultSeconds: durationMs(preferred) / 1000,
    maxSeconds: durationMs(max) / 1000,
    range: `from ${min} to ${max}`,
  };
}

export function readSettings(config: Config): Settings {
  const parsed = parseInput(
    settingsSchema,
    config.getOptional('edgeCluster') ?? {},
    'edgeCluster config',
  );
  if (
    !parsed.access.requireOwnership &&
    !config.getOptionalBoolean('permission.enabled')
  ) {
    throw new InputError(
      'Invalid edgeCluster config. access.requireOwnership: can be false only with permission.enabled, or every user would be an admin',
    );
  }
  const { limits } = parsed;
  const hosts = Object.entries(parsed.hosts);
  const { maxKubeconfigTtl, maxJoinTokenTtl } = limits;
  const defaultKubeconfigTtl = shorter(
    limits.defaultKubeconfigTtl,
    maxKubeconfigTtl,
  );
  const defaultJoinTokenTtl = shorter(
    limits.defaultJoinTokenTtl,
    maxJoinTokenTtl,
  );
  const maxRestrictedJoinTokenTtl = longer(
    limits.maxRestrictedJoinTokenTtl,
    maxJoinTokenTtl,
  );
  return {
    ...parsed,
    hosts: new Map(hosts.map(([name, host]) => [name, { ...host, name }])),
    defaultHost: parsed.defaultHost ?? defaultOf(Object.keys(parsed.hosts)),
    profiles: new Map(Object.entries(parsed.profiles)),
    defaultProfile:
      parsed.defaultProfile ?? defaultOf(Object.keys(parsed.profiles)),
    addons: new Map(Object.entries(parsed.addons)),
    addonCheckMs: durationMs(parsed.addonCheckInterval),
    expiryWarningMs: durationMs(parsed.expiryWarning),
    deviceGraceMs: durationMs(parsed.deviceGraceTime),
    maxStorageBytes: quantityOf(limits.maxStorageSize),
    kubeconfigTtl: ttlLimits('10m', defaultKubeconfigTtl, maxKubeconfigTtl),
    joinTokenTtl: ttlLimits('1s', defaultJoinTokenTtl, maxJoinTokenTtl),
    restrictedJoinTokenTtl: ttlLimits(
      '1s',
      defaultJoinTokenTtl,
      maxRestrictedJoinTokenTtl,
    ),
    credentialTtlMs: durationMs(
      shorter(limits.credentialTtl, maxKubeconfigTtl),
    ),
    limits: {
      ...limits,
      defaultKubeconfigTtl,
      defaultJoinTokenTtl,
      maxRestrictedJoinTokenTtl,
    },
  };
}
