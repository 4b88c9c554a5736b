import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { isWorkerNode } from '../../../model/names';
import {
  checked,
  clipped,
  listOf,
  optionalTime,
  textMap,
  timestamp,
} from '../../../util/untrusted';
import type { KnownNode } from './nodeRecord';

/** docs/limits.md states these. */
const MAX_LABELS = 32;
const MAX_LABEL_CHARACTERS = 2_048;
const LABELS_READ = 512;

/** What is kept of a Node. A kubelet's heartbeat changes none of it. */
export type SeenNode = Omit<
  KnownNode,
  'downSince' | 'upSince' | 'offlineAt'
> & {
  /** When the Ready condition last changed, by the cluster's own account. */
  transitionAt?: string;
};

const word = clipped(64);
const nodeSchema = z.object({
  metadata: z.object({
    name: clipped(),
    uid: word,
    creationTimestamp: timestamp,
    labels: textMap(LABELS_READ),
  }),
  status: z
    .object({
      nodeInfo: z.object({ kubeletVersion: word.optional() }).optional(),
      addresses: listOf(z.object({ type: word, address: word }), 20),
      conditions: listOf(
        z.object({
          type: word,
          status: word,
          lastTransitionTime: optionalTime,
        }),
        100,
      ),
    })
    .optional(),
});

/** Short keys come first, since people write those, and programs add many long ones. */
function keptLabels(
  all: Record<string, string>,
): Pick<SeenNode, 'labels' | 'labelsTruncated'> {
  const entries = Object.entries(all).sort(([a], [b]) => a.length - b.length);
  let characters = 0;
  const kept = entries.slice(0, MAX_LABELS).filter(([key, value]) => {
    characters += key.length + value.length;
    return characters <= MAX_LABEL_CHARACTERS;
  });
  return {
    labels: Object.fromEntries(kept),
    ...(kept.length < entries.length && { labelsTruncated: true }),
  };
}

/** Checks a tenant's Node, and bounds what is kept of it. */
export function toSeenNode(item: unknown, isShared: boolean): SeenNode {
  const { metadata, status } = checked(nodeSchema, item, 'Node');
  const { name, uid, creationTimestamp, labels } = metadata;
  const ready = status?.conditions.find(({ type }) => type === 'Ready');
  const ownType = isWorkerNode(metadata) ? 'worker' : 'device';
  return {
    name,
    uid,
    createdAt: creationTimestamp,
    type: isShared && name === SHARED_NODE ? 'shared' : ownType,
    ready: ready?.status === 'True',
    transitionAt: ready?.lastTransitionTime,
    version: status?.nodeInfo?.kubeletVersion ?? '',
    internalIp: status?.addresses.find(({ type }) => type === 'InternalIP')
      ?.address,
    ...keptLabels(labels),
  };
}
