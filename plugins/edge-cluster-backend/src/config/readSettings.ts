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
import {
  addonCatalogSchema,
  AddonConfig,
  helmSettingsSchema,
} from './addonSchema';
import { backupsSchema } from './backupsSchema';
import { distributionsSchema } from './distributionsSchema';
import { HostConfig, hostSchema, normalizedOwnerSchema } from './hostSchema';
import { poolSchema } from './poolSchema';
import { Profile, profileSchema } from './profileSchema';

/** An API server issues no token for less. */
export const MIN_TOKEN_SECONDS = 600;

const tokenLifeSchema = durationSchema.refine(
  life => Number(parseDurationSeconds(life)) >= MIN_TOKEN_SECONDS,
  'must be at least 10m',
);

export const settingsSchema = z
  .strictObject({
    hosts: z
      .record(dnsLabelSchema, hostSchema)
      .refine(
        hosts => Object.keys(hosts).length > 0,
        'needs at least one host',
      ),
    defaultHost: z.string().optional(),
    distributions: distributionsSchema.prefault({}),
    profiles: z
      .record(dnsLabelSchema, profileSchema)
      .refine(
        profiles => Object.keys(profiles).length > 0,
        'needs at least one profile',
      )
      .prefault({ default: {} }),
    defaultProfile: z.string().optional(),
    pools: z.array(poolSchema).default([]),
    rolloutBatchSize: z.int().min(1).default(5),
    expiryWarning: durationUpTo('365d').default('1d'),
    addons: addonCatalogSchema.default({}),
    addonCheckInterval: durationUpTo('1d').default('1m'),
    addonBatchSize: z.int().min(1).default(5),
    helm: helmSettingsSchema.prefault({}),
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
        defaultJoinTokenTtl: durationUpTo('3650d').default('1h'),
        maxJoinTokenTtl: durationUpTo('3650d').default('7d'),
      })
      .prefault({}),
    kubernetesPlugin: z
      .strictObject({ enabled: z.boolean().default(false) })
      .prefault({}),
    catalog: z
      .strictObject({ namespace: dnsLabelSchema.default('default') })
      .prefault({}),
  })
  .refine(
    ({ hosts, defaultHost }) =>
      !defaultHost || Object.hasOwn(hosts, defaultHost),
    {
      path: ['defaultHost'],
      error: 'must name one of the hosts',
    },
  )
  .refine(
    ({ profiles, defaultProfile }) =>
      !defaultProfile || Object.hasOwn(profiles, defaultProfile),
    {
      path: ['defaultProfile'],
      error: 'must name one of the profiles',
    },
  );

/** The `edgeCluster` config, checked and with its defaults filled in. */
export interface Settings
  extends Omit<
    z.output<typeof settingsSchema>,
    'hosts' | 'profiles' | 'addons'
  > {
  addons: Map<string, AddonConfig>;
  addonCheckMs: number;
  hosts: Map<string, HostConfig>;
  defaultHost: string;
  profiles: Map<string, Profile>;
  defaultProfile: string;
}

function defaultOf(names: string[]): string {
  return names.includes('default') ? 'default' : names[0];
}

function shorter(a: string, b: string): string {
  return Number(parseDurationSeconds(a)) <= Number(parseDurationSeconds(b))
    ? a
    : b;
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
  return {
    ...parsed,
    hosts: new Map(
      Object.entries(parsed.hosts).map(([name, host]) => [
        name,
        { ...host, name },
      ]),
    ),
    defaultHost: parsed.defaultHost ?? defaultOf(Object.keys(parsed.hosts)),
    profiles: new Map(Object.entries(parsed.profiles)),
    defaultProfile:
      parsed.defaultProfile ?? defaultOf(Object.keys(parsed.profiles)),
    addons: new Map(Object.entries(parsed.addons)),
    addonCheckMs:
      Number(parseDurationSeconds(parsed.addonCheckInterval)) * 1000,
    limits: {
      ...limits,
      defaultKubeconfigTtl: shorter(
        limits.defaultKubeconfigTtl,
        limits.maxKubeconfigTtl,
      ),
      defaultJoinTokenTtl: shorter(
        limits.defaultJoinTokenTtl,
        limits.maxJoinTokenTtl,
      ),
    },
  };
}
