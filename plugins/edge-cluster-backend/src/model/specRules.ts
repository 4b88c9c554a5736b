import { NotAllowedError } from '@backstage/errors';
import {
  atField,
  ClusterSpec,
  ClusterSpecInput,
  distributionSchema,
  mayHaveSharedNodes,
  mayHaveWorkers,
  normalizeOwner,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostConfig } from '../config/hostSchema';
import type { Profile } from '../config/profileSchema';
import type { Settings } from '../config/readSettings';
import { rangesOverlap } from '../util/addresses';
import { quantityOf } from '../util/units';
import { withHostNamespace } from './credentialEntries';
import type { AcceptedSpec } from './fieldPolicies';
import { invalid, notOnOffer } from './invalid';
import { WARM_OWNER } from './warmClusters';

// These avoid k3s's defaults, 10.42 and 10.43, which a k3s host uses itself.
const DEFAULT_NETWORK = {
  podCidr: '10.52.0.0/16',
  serviceCidr: '10.53.0.0/16',
};
const DEFAULT_STORAGE_SIZE = '2Gi';

/** The most workers that a cluster can come to have. */
export function mostWorkers({ workers }: ClusterSpec): number {
  return workers.autoscale?.max ?? workers.count ?? 0;
}

export function workersField({ workers }: ClusterSpec): string {
  return workers.autoscale ? 'workers.autoscale.max' : 'workers.count';
}

function defaultStorageSize({ limits, maxStorageBytes }: Settings): string {
  return quantityOf(DEFAULT_STORAGE_SIZE) <= maxStorageBytes
    ? DEFAULT_STORAGE_SIZE
    : limits.maxStorageSize;
}

/** The size of each datastore member's volume. 0 for ephemeral storage. */
export function storageBytes({ storage }: ClusterSpec): number {
  return quantityOf(storage.size ?? '0');
}

/** The one form in which each choice of nodes is stored. */
export function workersOf({
  shared,
  autoscale,
  count = 0,
}: ClusterSpec['workers'] = {}): ClusterSpec['workers'] {
  if (shared) {
    return { shared };
  }
  return autoscale ? { autoscale } : { count };
}

/** Fills in what `input` leaves out, from the cluster's accepted spec or else from the config. */
export function withDefaults(
  input: ClusterSpecInput,
  settings: Settings,
  host: HostConfig,
  accepted?: AcceptedSpec,
): ClusterSpec {
  const given = { ...accepted, ...input };
  const distribution =
    given.distribution ??
    distributionSchema.options.find(
      name => settings.distributions[name].versions.length > 0,
    ) ??
    'kubernetes';
  return {
    ...input,
    owner: normalizeOwner(input.owner) ?? input.owner,
    host: given.host ?? host.name,
    distribution,
    version:
      given.version ??
      settings.distributions[distribution].versions[0]?.version ??
      '',
    profile: given.profile ?? settings.defaultProfile,
    servers: given.servers ?? 1,
    workers: workersOf(given.workers),
    storage: given.storage?.ephemeral
      ? { ephemeral: true }
      : {
          size:
            given.storage?.size ??
            accepted?.storage.size ??
            defaultStorageSize(settings),
        },
    exposure: {
      type: accepted?.exposure.type ?? host.exposure.type,
      ...input.exposure,
    },
    network: { ...DEFAULT_NETWORK, ...accepted?.network, ...given.network },
    ...(input.access && {
      access: input.access.map(entry => ({
        ...entry,
        subject: normalizeOwner(entry.subject) ?? entry.subject,
      })),
    }),
    ...(input.credentials && {
      credentials: input.credentials.map(entry =>
        withHostNamespace(entry, input.owner, host),
      ),
    }),
    sleeping: given.sleeping ?? false,
    deletionProtection: given.deletionProtection ?? false,
  };
}

/** Throws if the spec's profile is not on offer. */
export function profileOf(spec: ClusterSpec, { profiles }: Settings): Profile {
  const profile = profiles.get(spec.profile);
  if (!profile) {
    throw notOnOffer('profile', spec.profile, profiles.keys());
  }
  return profile;
}

function assertFitsStorage({ storage, sleeping, servers }: ClusterSpec): void {
  const because = 'with ephemeral storage, whose data goes with its pod';
  if (storage.ephemeral && sleeping) {
    throw invalid('sleeping', `cannot be true ${because}`);
  }
  if (storage.ephemeral && servers > 1) {
    throw invalid('servers', `must be 1 ${because}`);
  }
}

/** Throws unless the platform team offers all that `spec` asks for on this host. */
export function assertOffered(
  spec: ClusterSpec,
  settings: Settings,
  host: HostConfig,
): void {
  const versions = settings.distributions[spec.distribution].versions.map(
    ({ version }) => version,
  );
  const { podCidr, serviceCidr } = spec.network;
  if (spec.host !== host.name) {
    throw invalid(
      'host',
      `is "${spec.host}", but the object is on the host "${host.name}"`,
    );
  }
  if (versions.length === 0) {
    throw invalid(
      'distribution',
      `no version of ${spec.distribution} is on offer`,
    );
  }
  if (!versions.includes(spec.version)) {
    throw notOnOffer('version', spec.version, versions);
  }
  profileOf(spec, settings);
  if (rangesOverlap(podCidr, serviceCidr)) {
    throw invalid(
      'network',
      `podCidr ${podCidr} and serviceCidr ${serviceCidr} must not overlap`,
    );
  }
  const mostNodes = 2 ** (24 - Number(podCidr.split('/')[1]));
  if (mostWorkers(spec) > mostNodes) {
    throw invalid(
      workersField(spec),
      `must be at most ${mostNodes}, since each node takes a /24 of podCidr ${podCidr}`,
    );
  }
  assertFitsStorage(spec);
  // A warm cluster has no owner yet. The request that claims it is checked for its own.
  if (spec.owner !== WARM_OWNER || !spec.workers.shared) {
    if (!isPaused(spec)) {
      assertMayHaveNodes(spec, host);
    }
  } else if (host.sharedNodes.allowedOwners.length === 0) {
    throw invalid(
      'workers.shared',
      `the host "${host.name}" has nobody in sharedNodes.allowedOwners`,
    );
  }
}

function notAllowed(field: string, rule: string): Error {
  return atField(field, new NotAllowedError(`${field}: ${rule}`), rule);
}

/** Shared nodes cannot be given up, so sleep must stay open to an owner who may no longer have them. */
export function isPaused({ workers, sleeping }: ClusterSpec): boolean {
  return Boolean(workers.shared && sleeping);
}

/** Throws unless the host allows the owner the worker pods or the shared nodes that the spec asks for. */
export function assertMayHaveNodes(spec: ClusterSpec, host: HostConfig): void {
  const { owner, workers } = spec;
  const mayShare = mayHaveSharedNodes(host, owner);
  if (workers.shared && !mayShare) {
    throw notAllowed(
      'workers.shared',
      `${owner} may not have shared nodes on the host "${host.name}". Ask the platform team to add the owner to sharedNodes.allowedOwners.`,
    );
  }
  if (
    mostWorkers(spec) > 0 &&
    !mayHaveWorkers(host.workerPods.allowedOwners, owner)
  ) {
    const instead = mayShare
      ? ' A new cluster with workers: { shared: true } runs pods without them.'
      : '';
    throw notAllowed(
      workersField(spec),
      `${owner} may not have worker pods on the host "${host.name}". Ask for 0, or ask the platform team to add the owner to workerPods.allowedOwners.${instead}`,
    );
  }
}
