import { type NotReady, stalled } from '../../../engine/results';
import type { KubeObject } from '../../../kube/objects';
import {
  LAYOUT_ANNOTATION,
  ROTATED_LAYOUT_VERSION,
} from '../../../model/names';

/** Why the backend must not write to a namespace that exists. Undefined if it may. */
export function whyUnusable(
  { metadata: { name, deletionTimestamp, annotations } }: KubeObject,
  isOwn: boolean,
): NotReady | undefined {
  if (!isOwn) {
    return stalled(
      'ForeignNamespace',
      `The namespace ${name} was not made for this cluster, so it is left alone.`,
    );
  }
  if (deletionTimestamp) {
    return stalled(
      'NamespaceDeleted',
      `Someone has deleted the namespace ${name} on the host.`,
    );
  }
  return Number(annotations?.[LAYOUT_ANNOTATION]) >
    Number(ROTATED_LAYOUT_VERSION)
    ? stalled(
        'LaterLayout',
        'A later release of the plugin has managed this cluster. Upgrade the plugin.',
      )
    : undefined;
}
