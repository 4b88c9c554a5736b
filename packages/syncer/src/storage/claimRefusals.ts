import type { SyncerConfig } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Claim, KubeObject } from '../kube/objects.ts';

/** Stands for the host's default class, where the config names none. */
const HOST_DEFAULT = 'default';

/** The cluster's StorageClasses, the default first. */
export function classesOnOffer({ storageClasses }: SyncerConfig): string[] {
  return storageClasses ?? [HOST_DEFAULT];
}

/** A claim that was bound on another host may name a class that this one does not offer. It gets the default. */
export function hostClassOf(
  { storageClasses }: SyncerConfig,
  { spec }: Claim,
): string | undefined {
  return (
    storageClasses?.find(name => name === spec.storageClassName) ??
    storageClasses?.[0]
  );
}

export function volumeNameOf({ metadata }: KubeObject): string {
  return `pvc-${metadata.uid}`;
}

/** Why the host cannot provide a claim. `path` is where its spec is in the user's object. */
export function claimRefusals(
  config: SyncerConfig,
  claim: Pick<Claim, 'metadata' | 'spec'>,
  path: string = 'spec',
): string[] {
  const { spec } = claim;
  const offered = classesOnOffer(config);
  const isBound = spec.volumeName === volumeNameOf(claim);
  if (offered.length === 0) {
    return [`${path}: the host offers no storage on shared nodes`];
  }
  const { storageClassName = offered[0] } = spec;
  const refusals = (
    ['volumeName', 'selector', 'dataSourceRef', 'dataSource'] as const
  )
    .filter(field => spec[field])
    .map(
      field =>
        `${path}.${field}: a claim on shared nodes always gets a new, empty volume`,
    );
  if (!offered.includes(storageClassName)) {
    refusals.push(
      `${path}.storageClassName: "${storageClassName}" is not on offer. Leave it out, or choose from: ${offered.join(
        ', ',
      )}`,
    );
  }
  return isBound ? [] : refusals;
}
