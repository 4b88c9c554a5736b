import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { version as release } from '../../package.json';
import type { HostConfig } from '../config/hostSchema';
import type { Settings } from '../config/readSettings';
import type { Files } from '../kube/secrets';
import {
  storedDistributionsSchema,
  storedPlacementSchema,
  storedProfileSchema,
  storedSharedNodesSchema,
} from './storedConfig';
import { mapValues, parseJson } from '../util/json';
import { profileOf } from './specRules';

const FILE = 'config.json';
const PREVIOUS_FILE = 'previous.json';

const appliedConfigSchema = z.object({
  formatVersion: z.literal(1),
  release: z.string(),
  profileName: z.string(),
  profile: storedProfileSchema,
  version: z.string(),
  /** With that one version. */
  distributions: storedDistributionsSchema,
  workerPlacement: storedPlacementSchema,
  /** Only for a cluster with shared nodes. */
  sharedNodes: storedSharedNodesSchema.optional(),
});

/** All of the platform team's config that shapes one cluster's pods. A cluster keeps its copy until an edit reaches it. */
export type AppliedConfig = z.output<typeof appliedConfigSchema>;

export function currentConfig(
  spec: ClusterSpec,
  settings: Settings,
  { workerPods: { nodeSelector, tolerations }, sharedNodes }: HostConfig,
): AppliedConfig {
  const profile = profileOf(spec, settings);
  return {
    formatVersion: 1,
    release,
    profileName: spec.profile,
    profile: { ...profile, description: undefined, maxLife: undefined },
    version: spec.version,
    distributions: mapValues<{ versions: Array<{ version: string }> }, object>(
      settings.distributions,
      ({ versions }) => ({
        versions: versions.filter(({ version }) => version === spec.version),
      }),
    ) as AppliedConfig['distributions'],
    workerPlacement: { nodeSelector, tolerations },
    ...(spec.workers.shared && {
      sharedNodes: {
        images: settings.syncer,
        placement: {
          nodeSelector: sharedNodes.nodeSelector,
          tolerations: sharedNodes.tolerations,
          runtimeClassName: sharedNodes.runtimeClassName,
        },
      },
    }),
  };
}

/** An owner who asks for another profile or version gets that part as it is now, and keeps the rest. */
export function withOwnersChoices(
  applied: AppliedConfig,
  { profileName, profile, version, distributions }: AppliedConfig,
): AppliedConfig {
  return {
    ...applied,
    ...(applied.profileName !== profileName && { profileName, profile }),
    ...(applied.version !== version && { version, distributions }),
  };
}

/** What a cluster's Secret holds. Each is undefined if there is none that this release can read. */
export interface StoredConfigs {
  applied?: AppliedConfig;
  /** With the images to go back to, if an upgrade is taken back. */
  previous?: AppliedConfig;
}

export function configFiles(
  config: AppliedConfig,
  previous?: AppliedConfig,
): Files {
  return {
    [FILE]: JSON.stringify(config),
    ...(previous && { [PREVIOUS_FILE]: JSON.stringify(previous) }),
  };
}

export function readConfigFiles(files: Files): StoredConfigs {
  const [applied, previous] = [FILE, PREVIOUS_FILE].map(
    file => appliedConfigSchema.safeParse(parseJson(files[file] ?? '')).data,
  );
  return { applied, previous };
}

/** The settings and the host as one cluster sees them. */
export function withAppliedConfig(
  config: AppliedConfig,
  settings: Settings,
  host: HostConfig,
): [Settings, HostConfig] {
  const { images = settings.syncer, placement } = config.sharedNodes ?? {};
  return [
    {
      ...settings,
      profiles: new Map([[config.profileName, config.profile]]),
      syncer: images,
    },
    {
      ...host,
      workerPods: { ...host.workerPods, ...config.workerPlacement },
      sharedNodes: {
        ...host.sharedNodes,
        ...placement,
        runtimeClassName: (placement ?? host.sharedNodes).runtimeClassName,
      },
    },
  ];
}
