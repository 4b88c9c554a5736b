import { z } from 'zod';
import type { KubeClient, ListOptions } from '../kube/KubeClient';
import { hasCondition, Kinds } from '../kube/objects';
import { whyUnscheduled } from '../kube/scheduling';
import { MIB } from '../util/units';
import { checked, clipped, listOf } from '../util/untrusted';

const words = z.object({
  reason: clipped(64).optional(),
  message: clipped(2_048).optional(),
  exitCode: z.int().optional(),
});
const state = z
  .object({ waiting: words.optional(), terminated: words.optional() })
  .optional();
const containers = listOf(z.object({ state, lastState: state }), 10);
const podSchema = z.object({
  metadata: z.object({
    name: clipped(),
    deletionTimestamp: clipped().optional(),
  }),
  status: z.object({
    phase: clipped(16).optional(),
    conditions: listOf(
      z.object({
        type: clipped(),
        status: clipped(),
        message: clipped(300).optional(),
      }),
      20,
    ),
    initContainerStatuses: containers,
    containerStatuses: containers,
  }),
});

/** How a tenant's pod is doing. */
export interface PodProgress {
  name: string;
  isReady: boolean;
  hasSucceeded: boolean;
  hasFailed: boolean;
  /** Why the pod is unschedulable, or why a container cannot be created. */
  obstacle?: string;
  /** The end of the log of a container that has failed. */
  log?: string;
}

export function podProgress(item: unknown): PodProgress {
  const { metadata, status } = checked(podSchema, item, 'pod');
  const all = [...status.initContainerStatuses, ...status.containerStatuses];
  const blocked = all
    .map(each => each.state?.waiting)
    .find(wait => wait?.message && wait.reason !== 'CrashLoopBackOff');
  return {
    name: metadata.name,
    isReady: !metadata.deletionTimestamp && hasCondition({ status }, 'Ready'),
    hasSucceeded:
      status.containerStatuses[0]?.state?.terminated?.exitCode === 0,
    hasFailed: status.phase === 'Failed',
    obstacle:
      whyUnscheduled({ status: { conditions: status.conditions } }) ??
      blocked?.message?.slice(0, 300),
    log: all
      .map(each => each.state?.terminated ?? each.lastState?.terminated)
      .find(exit => exit?.exitCode)?.message,
  };
}

export function listProgress(
  tenant: KubeClient,
  options: ListOptions,
): Promise<PodProgress[]> {
  return tenant.listAs(Kinds.Pod, { ...options, maxBytes: MIB }, item => [
    podProgress(item),
  ]);
}
