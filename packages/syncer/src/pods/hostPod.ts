import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1Container,
  V1EphemeralContainer,
  V1ResourceRequirements,
  V1Volume,
  V1VolumeProjection,
} from '@kubernetes/client-node';
import type { Context } from '../Context.ts';
import { type Labels, type Metadata, pick, type Pod } from '../kube/objects.ts';
import { hostLabels, hostName } from '../names.ts';
import { isolationLabels } from '../network/policies.ts';
import { twinMetadata } from '../twins.ts';
import {
  CAPABILITIES,
  CONTAINER_FIELDS,
  CONTAINER_SECURITY_FIELDS,
  POD_FIELDS,
  POD_SECURITY_FIELDS,
  VOLUME_TYPES,
} from './allowedFields.ts';
import { fieldAnnotations, hostFieldPath } from './downwardApi.ts';
import { placementFields } from './placement.ts';
import { dnsFields, withFullHostname } from './podDns.ts';
import { claimsOf, renameReferences } from './references.ts';
import { withServiceVariables } from './serviceVariables.ts';
import { tokenKey, tokenSecretName } from './tokens.ts';

function renamed<Part>({ metadata: { namespace } }: Pod, part: Part): Part {
  return renameReferences(part, {
    object: (_, name) => hostName({ namespace, name }),
    field: hostFieldPath,
  });
}

/** The host would refuse a container that asks for more than the default limit, and names no limit of its own. */
function withLimits(
  defaults: Labels,
  { requests = {}, limits }: V1ResourceRequirements,
): V1ResourceRequirements {
  const raised = Object.entries(requests).filter(
    ([name, amount]) =>
      Number(parseQuantity(amount)) >
      Number(parseQuantity(defaults[name] ?? '')),
  );
  return { requests, limits: { ...Object.fromEntries(raised), ...limits } };
}

export async function hostContainer(
  context: Context,
  pod: Pod,
  container: V1EphemeralContainer,
): Promise<V1Container> {
  const { env, envFrom } = await withServiceVariables(context, pod, container);
  const { securityContext, resources } = container;
  const { add, drop = [] } = securityContext?.capabilities ?? {};
  return {
    ...pick(container, CONTAINER_FIELDS),
    ...renamed(pod, { env, envFrom }),
    resources:
      resources?.requests &&
      withLimits(context.config.defaultLimits, resources),
    securityContext: {
      ...pick(securityContext, CONTAINER_SECURITY_FIELDS),
      // With raw sockets, a pod could pose as another cluster's pod on the same node.
      capabilities: {
        add: add?.filter(name => CAPABILITIES.includes(name)),
        drop: [...new Set([...drop, 'NET_RAW'])],
      },
    },
  };
}

function hostVolume(pod: Pod, volume: V1Volume): V1Volume {
  const claim = claimsOf(pod).get(volume.name);
  if (claim) {
    const claimName = hostName({ ...pod.metadata, name: claim });
    const readOnly = volume.persistentVolumeClaim?.readOnly;
    return {
      name: volume.name,
      persistentVolumeClaim: { claimName, readOnly },
    };
  }
  const copy = renamed(pod, pick(volume, ['name', ...VOLUME_TYPES]));
  const hostSource = (source: V1VolumeProjection): V1VolumeProjection => {
    const { serviceAccountToken: token } = source;
    if (!token) {
      return pick(source, ['configMap', 'secret', 'downwardAPI']);
    }
    const items = [{ key: tokenKey(token), path: token.path }];
    return { secret: { name: tokenSecretName(pod), items } };
  };
  const { projected } = copy;
  return {
    ...copy,
    projected: projected && {
      ...projected,
      sources: projected.sources?.map(hostSource),
    },
  };
}

export function hostPodMetadata(context: Context, pod: Pod): Metadata {
  const { namespace, labels } = pod.metadata;
  return twinMetadata(context, pod, {
    labels: {
      ...hostLabels(namespace, labels),
      ...isolationLabels(context, pod),
    },
    annotations: fieldAnnotations(pod),
  });
}

/** The twin of a pod for which `podRefusals` finds nothing. `resolver` is the address of the cluster's DNS. */
export async function hostPod(
  context: Context,
  pod: Pod,
  resolver: string,
): Promise<Pod> {
  const { spec, metadata } = pod;
  const [initContainers, containers] = await Promise.all(
    [spec.initContainers ?? [], spec.containers].map(list =>
      Promise.all(list.map(each => hostContainer(context, pod, each))),
    ),
  );
  const hostSpec = {
    ...pick(spec, POD_FIELDS),
    ...placementFields(context, pod),
    ...dnsFields(pod, resolver),
    initContainers,
    containers,
    volumes: spec.volumes?.map(volume => hostVolume(pod, volume as V1Volume)),
    imagePullSecrets: spec.imagePullSecrets?.map(({ name = '' }) => ({
      name: hostName({ ...metadata, name }),
    })),
    securityContext: {
      seccompProfile: { type: 'RuntimeDefault' },
      ...pick(spec.securityContext, POD_SECURITY_FIELDS),
    },
    automountServiceAccountToken: false,
    enableServiceLinks: false,
  } as Pod['spec'];
  return {
    metadata: hostPodMetadata(context, pod),
    spec: withFullHostname(pod, hostSpec, context.config.busyboxImage),
  };
}
