// The parts of a pod that name another object, or a field of the pod itself. On the host, all of them are named differently.
import type { V1ObjectFieldSelector } from '@kubernetes/client-node';
import { pick, type Pod } from '../kube/objects.ts';
import { hostName } from '../names.ts';

export type Copied = 'configMaps' | 'secrets';

const KIND_OF_FIELD: Record<string, Copied | undefined> = {
  configMap: 'configMaps',
  configMapRef: 'configMaps',
  configMapKeyRef: 'configMaps',
  secret: 'secrets',
  secretRef: 'secrets',
  secretKeyRef: 'secrets',
};

export interface Renaming {
  object(kind: Copied, name: string): string;
  field(fieldPath: string): string;
}

/** A copy of some volumes or variables, with each reference renamed. */
export function renameReferences<Part>(part: Part, rename: Renaming): Part {
  const replace = (field: string, value: Record<string, string>): unknown => {
    const kind = KIND_OF_FIELD[field];
    if (field === 'fieldRef') {
      const { fieldPath } = value as unknown as V1ObjectFieldSelector;
      return { ...value, fieldPath: rename.field(fieldPath) };
    }
    if (!kind || !value) {
      return value;
    }
    const nameField = 'secretName' in value ? 'secretName' : 'name';
    return {
      ...value,
      [nameField]: rename.object(kind, value[nameField] ?? ''),
    };
  };
  return part && JSON.parse(JSON.stringify(part, replace));
}

export interface References extends Record<Copied, Set<string>> {
  fields: Set<string>;
}

const known = new WeakMap<Pod, References>();

/** The keys of the ConfigMaps and Secrets that a pod uses, and the fields that it reads through the downward API. */
export function referencesOf(pod: Pod): References {
  const { metadata, spec } = pod;
  const cached = known.get(pod);
  if (cached) {
    return cached;
  }
  const found: References = {
    configMaps: new Set(),
    secrets: new Set(),
    fields: new Set(),
  };
  const containers = [
    ...spec.containers,
    ...(spec.initContainers ?? []),
    ...(spec.ephemeralContainers ?? []),
  ];
  const parts = [
    spec.volumes?.map(volume =>
      pick(volume, ['configMap', 'secret', 'projected', 'downwardAPI']),
    ),
    spec.imagePullSecrets?.map(secretRef => ({ secretRef })),
    containers.map(({ env, envFrom }) => [env, envFrom]),
  ];
  renameReferences(parts, {
    object(kind, name) {
      found[kind].add(hostName({ namespace: metadata.namespace, name }));
      return name;
    },
    field(fieldPath) {
      found.fields.add(fieldPath);
      return fieldPath;
    },
  });
  known.set(pod, found);
  return found;
}

/** The name of the claim that each of a pod's volumes mounts, by the volume's name. */
export function claimsOf({ metadata, spec }: Pod): Map<string, string> {
  const entries = (spec.volumes ?? []).flatMap(volume => {
    // The cluster's own controller makes the claim of an ephemeral volume.
    const claim = volume.ephemeral
      ? `${metadata.name}-${volume.name}`
      : volume.persistentVolumeClaim?.claimName;
    return claim ? [[volume.name, claim] as const] : [];
  });
  return new Map(entries);
}
