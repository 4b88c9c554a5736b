import type {
  V1Container,
  V1PodDNSConfig,
  V1VolumeMount,
} from '@kubernetes/client-node';
import type { Pod, PodSpec } from '../kube/objects.ts';

const DOMAIN = 'cluster.local';
const MAX_NAMESERVERS = 3;
const HOSTS = 'edge-cluster-hosts';

function hostnameOf({ metadata, spec }: Pod): string {
  // A hostname in a spec may have no dot, though a pod's name may.
  const name = spec.hostname || metadata.name.replaceAll('.', '-');
  return name.slice(0, 63).replace(/-+$/, '');
}

function clusterDns({ metadata, spec }: Pod, resolver: string): V1PodDNSConfig {
  const {
    nameservers = [],
    searches = [],
    options = [],
  } = spec.dnsConfig ?? {};
  const own = [`${metadata.namespace}.svc.${DOMAIN}`, `svc.${DOMAIN}`, DOMAIN];
  const hasNdots = options.some(({ name }) => name === 'ndots');
  return {
    nameservers: [resolver, ...nameservers].slice(0, MAX_NAMESERVERS),
    searches: [...new Set([...own, ...searches])],
    options: hasNdots ? options : [{ name: 'ndots', value: '5' }, ...options],
  };
}

/** Points a pod at the cluster's own DNS, whose Service has the address `resolver`. */
export function dnsFields(pod: Pod, resolver: string): Partial<PodSpec> {
  const { dnsPolicy, dnsConfig } = pod.spec;
  const hostname = hostnameOf(pod);
  if (dnsPolicy === 'None') {
    return { hostname, dnsPolicy, dnsConfig };
  }
  // `Default` means the node's resolver. As on a worker, that is the host's DNS.
  return dnsPolicy === 'Default'
    ? { hostname, dnsPolicy: 'ClusterFirst', dnsConfig }
    : { hostname, dnsPolicy: 'None', dnsConfig: clusterDns(pod, resolver) };
}

/**
 * Databases ask `hostname -f` for the name that their peers should call. The host's kubelet would put the
 * host's namespace in that name, so a first init container writes the `/etc/hosts` that the others mount.
 */
export function withFullHostname(
  pod: Pod,
  spec: PodSpec,
  image: string,
): PodSpec {
  const { subdomain } = pod.spec;
  if (!subdomain) {
    return spec;
  }
  const hostname = hostnameOf(pod);
  const fullName = `${hostname}.${subdomain}.${pod.metadata.namespace}.svc.${DOMAIN}`;
  const mount = { name: HOSTS, mountPath: '/etc/hosts', subPath: 'hosts' };
  const mounting = (container: V1Container): V1Container => {
    const mounts: V1VolumeMount[] = container.volumeMounts ?? [];
    return mounts.some(({ mountPath }) => mountPath === mount.mountPath)
      ? container
      : { ...container, volumeMounts: [...mounts, mount] };
  };
  const { runAsNonRoot, runAsUser } = spec.securityContext ?? {};
  const writer: V1Container = {
    name: HOSTS,
    image,
    command: [
      'sed',
      '-n',
      '-e',
      `s/\t${hostname}$/\t${fullName}\t${hostname}/`,
      '-e',
      'w /out/hosts',
      '/etc/hosts',
    ],
    resources: { requests: { cpu: '1m', memory: '8Mi' } },
    securityContext: {
      // The image's user is root, which such a pod would refuse.
      runAsUser: runAsNonRoot && !runAsUser ? 65532 : undefined,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
    },
    volumeMounts: [{ name: HOSTS, mountPath: '/out' }],
  };
  return {
    ...spec,
    initContainers: [writer, ...(spec.initContainers ?? []).map(mounting)],
    containers: spec.containers.map(mounting),
    volumes: [...(spec.volumes ?? []), { name: HOSTS, emptyDir: {} }],
  };
}
