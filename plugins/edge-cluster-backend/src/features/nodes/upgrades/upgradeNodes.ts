import { z } from 'zod';
import type { KubeClient } from '../../../kube/KubeClient';
import { hasCondition, Kinds, resourcePath } from '../../../kube/objects';
import {
  MAX_UPGRADE_MESSAGE_LENGTH,
  plainText,
} from '../../../model/deviceUpgrades';
import { API_GROUP } from '../../../model/EdgeCluster';
import {
  DRAIN_ANNOTATION,
  isWorkerNode,
  WAS_CORDONED_ANNOTATION,
  WORKER_NODE_LABEL,
} from '../../../model/names';
import { checked, clipped, listOf } from '../../../util/untrusted';

// The backend and a device talk through annotations of its Node, which needs no way in to the device.

/** The attempt that the device is to work on. Without it, the device gives up unless it is installing. */
export const ORDER_ANNOTATION = `${API_GROUP}/upgrade-order`;
/** The attempt that the device may now install. */
export const INSTALL_ANNOTATION = `${API_GROUP}/upgrade-install`;
/** Written by the device: a stage, a space and a message. */
export const REPORT_ANNOTATION = `${API_GROUP}/upgrade-report`;

const word = clipped(64);
const nodeSchema = z.object({
  metadata: z.object({
    name: clipped(),
    resourceVersion: word,
    labels: z.object({ [WORKER_NODE_LABEL]: word.optional() }).nullish(),
    annotations: z
      .object({
        [ORDER_ANNOTATION]: word.optional(),
        [INSTALL_ANNOTATION]: word.optional(),
        [REPORT_ANNOTATION]: clipped(MAX_UPGRADE_MESSAGE_LENGTH).optional(),
        [DRAIN_ANNOTATION]: word.optional(),
        [WAS_CORDONED_ANNOTATION]: word.optional(),
      })
      .nullish(),
  }),
  spec: z.object({ unschedulable: z.boolean().optional() }).optional(),
  status: z
    .object({
      nodeInfo: z
        .object({
          kubeletVersion: word.optional(),
          architecture: word.optional(),
        })
        .optional(),
      conditions: listOf(z.object({ type: word, status: word }), 100),
    })
    .optional(),
});

/** What an upgrade needs to know of a Node. */
export interface UpgradeNode {
  name: string;
  resourceVersion: string;
  isWorker: boolean;
  isReady: boolean;
  version: string;
  architecture: string;
  isCordoned: boolean;
  /** The controller has cordoned it, or has found it cordoned. */
  isDraining: boolean;
  wasCordoned: boolean;
  order?: string;
  mayInstall: boolean;
  report?: { stage: string; message: string };
}

export function toUpgradeNode(item: unknown): UpgradeNode {
  const { metadata, spec, status } = checked(nodeSchema, item, 'Node');
  const annotations = metadata.annotations ?? {};
  const [stage, ...words] = (annotations[REPORT_ANNOTATION] ?? '').split(' ');
  return {
    name: metadata.name,
    resourceVersion: metadata.resourceVersion,
    isWorker: isWorkerNode(metadata),
    isReady: hasCondition({ status }, 'Ready'),
    version: plainText(status?.nodeInfo?.kubeletVersion ?? ''),
    architecture: status?.nodeInfo?.architecture ?? '',
    isCordoned: Boolean(spec?.unschedulable),
    isDraining: Boolean(annotations[DRAIN_ANNOTATION]),
    wasCordoned: Boolean(annotations[WAS_CORDONED_ANNOTATION]),
    order: annotations[ORDER_ANNOTATION],
    mayInstall: Boolean(annotations[INSTALL_ANNOTATION]),
    report: stage ? { stage, message: words.join(' ') } : undefined,
  };
}

/** Fails with a 409 if the Node has changed since it was read, as when the device has reported. No webhook can keep a device cordoned. */
async function patchNode(
  tenant: KubeClient,
  { name, resourceVersion }: UpgradeNode,
  annotations: Record<string, string | null>,
  spec: { unschedulable?: boolean } = {},
): Promise<void> {
  await tenant.unrefused().patch(resourcePath(Kinds.Node, { name }), {
    metadata: { resourceVersion, annotations },
    spec,
  });
}

export function giveOrder(
  tenant: KubeClient,
  node: UpgradeNode,
  order: string,
): Promise<void> {
  return patchNode(tenant, node, {
    [ORDER_ANNOTATION]: order,
    [INSTALL_ANNOTATION]: null,
    [REPORT_ANNOTATION]: null,
  });
}

export function cordon(tenant: KubeClient, node: UpgradeNode): Promise<void> {
  const annotations = {
    [DRAIN_ANNOTATION]: new Date().toISOString(),
    [WAS_CORDONED_ANNOTATION]: node.isCordoned ? 'true' : null,
  };
  return patchNode(tenant, node, annotations, { unschedulable: true });
}

export function allowInstall(
  tenant: KubeClient,
  node: UpgradeNode,
): Promise<void> {
  return patchNode(tenant, node, { [INSTALL_ANNOTATION]: String(node.order) });
}

/** Withdraws the order, and uncordons the node unless a person had cordoned it. */
export function release(tenant: KubeClient, node: UpgradeNode): Promise<void> {
  const annotations = {
    [ORDER_ANNOTATION]: null,
    [INSTALL_ANNOTATION]: null,
    [REPORT_ANNOTATION]: null,
    [DRAIN_ANNOTATION]: null,
    [WAS_CORDONED_ANNOTATION]: null,
  };
  const isOurCordon = node.isDraining && !node.wasCordoned;
  return patchNode(
    tenant,
    node,
    annotations,
    isOurCordon ? { unschedulable: false } : {},
  );
}
