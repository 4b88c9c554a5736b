// A twin has another name, namespace and labels than its pod. So it carries each field that the pod
// reads in an annotation, and reads that instead. A change of the annotation then updates a volume.
import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Labels, Pod } from '../kube/objects.ts';
import { hashOf } from '../names.ts';
import { referencesOf } from './references.ts';

function isTheHosts(fieldPath: string): boolean {
  return fieldPath.startsWith('status.');
}

function annotationOf(fieldPath: string): string {
  return `field.edgecluster.dev/${hashOf(fieldPath)}`;
}

/** The format in which a kubelet writes all labels or all annotations to a file. */
function asLines(map: Labels = {}): string {
  return Object.keys(map)
    .sort()
    .map(key => `${key}=${JSON.stringify(map[key])}`)
    .join('\n');
}

function valueOf({ metadata, spec }: Pod, fieldPath: string): string {
  const [, map, key] =
    /^metadata\.(labels|annotations)(?:\['(.*)'\])?$/.exec(fieldPath) ?? [];
  if (map === 'labels' || map === 'annotations') {
    return key === undefined
      ? asLines(metadata[map])
      : new Map(Object.entries(metadata[map] ?? {})).get(key) ?? '';
  }
  const values: Record<string, string | undefined> = {
    'metadata.name': metadata.name,
    'metadata.namespace': metadata.namespace,
    'metadata.uid': metadata.uid,
    'spec.nodeName': SHARED_NODE,
    'spec.serviceAccountName': spec.serviceAccountName,
  };
  return values[fieldPath] ?? '';
}

export function hostFieldPath(fieldPath: string): string {
  return isTheHosts(fieldPath)
    ? fieldPath
    : `metadata.annotations['${annotationOf(fieldPath)}']`;
}

export function fieldAnnotations(pod: Pod): Labels {
  return Object.fromEntries(
    [...referencesOf(pod).fields]
      .filter(fieldPath => !isTheHosts(fieldPath))
      .map(fieldPath => [annotationOf(fieldPath), valueOf(pod, fieldPath)]),
  );
}
