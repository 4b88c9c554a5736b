import type { V1PodAffinity, V1PodAffinityTerm } from '@kubernetes/client-node';
import { type Context, namespacesMatching } from '../Context.ts';
import { pick, type Pod, type PodSpec } from '../kube/objects.ts';
import { hostSelector } from '../names.ts';
import { PLATFORM_LABELS } from './allowedFields.ts';

function hostAffinity(
  context: Context,
  namespace: string,
  affinity: V1PodAffinity = {},
): V1PodAffinity {
  const hostTerm = (term: V1PodAffinityTerm): V1PodAffinityTerm => {
    const { topologyKey, labelSelector, namespaceSelector } = term;
    const named = term.namespaces ?? (namespaceSelector ? [] : [namespace]);
    const selected = namespaceSelector
      ? namespacesMatching(context, namespaceSelector)
      : [];
    return {
      topologyKey,
      labelSelector:
        labelSelector && hostSelector([...named, ...selected], labelSelector),
    };
  };
  return {
    requiredDuringSchedulingIgnoredDuringExecution:
      affinity.requiredDuringSchedulingIgnoredDuringExecution?.map(hostTerm),
    preferredDuringSchedulingIgnoredDuringExecution:
      affinity.preferredDuringSchedulingIgnoredDuringExecution?.map(
        ({ weight, podAffinityTerm }) => ({
          weight,
          podAffinityTerm: hostTerm(podAffinityTerm),
        }),
      ),
  };
}

/** The platform team chooses the nodes. A pod chooses only how it lies among its own cluster's pods. */
export function placementFields(context: Context, pod: Pod): Partial<PodSpec> {
  const { placement } = context.config;
  const { nodeSelector, affinity, topologySpreadConstraints } = pod.spec;
  const { namespace = '' } = pod.metadata;
  return {
    ...placement,
    nodeSelector: {
      ...pick(nodeSelector, PLATFORM_LABELS),
      ...placement.nodeSelector,
    },
    affinity: affinity && {
      podAffinity: hostAffinity(context, namespace, affinity.podAffinity),
      podAntiAffinity: hostAffinity(
        context,
        namespace,
        affinity.podAntiAffinity,
      ),
    },
    topologySpreadConstraints: topologySpreadConstraints?.map(each => ({
      ...pick(each, ['maxSkew', 'minDomains']),
      ...pick(each, ['topologyKey', 'whenUnsatisfiable']),
      labelSelector:
        each.labelSelector && hostSelector([namespace], each.labelSelector),
    })),
  };
}
