import type { DistributionName } from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** A program that an upgrade replaces. Its paths are under the mirror, as on the official site. */
export interface DeviceProgram {
  name: string;
  file: string;
  /** Holds the digest alone, or lines of a digest and a file's name. */
  checksums: string;
  /** The argument that makes it print its version. */
  versionArgument: string;
}

/** What a distribution has on a device. */
export interface DeviceSoftware {
  /** The systemd unit that runs the kubelet. */
  service: string;
  /** The files with which the kubelet calls the API. */
  credentials: Record<'kubeconfig' | 'ca' | 'cert' | 'key', string>;
  /** Refreshes `configFiles` from the cluster, once the new programs are in place. */
  configure: string;
  configFiles: string[];
  /** As Nodes report them. */
  architectures: string[];
  programs(version: string, architecture: string): DeviceProgram[];
}

const K3S_AGENT = '/var/lib/rancher/k3s/agent';
const K3S_FILES: Record<string, string> = {
  amd64: 'k3s',
  arm64: 'k3s-arm64',
  arm: 'k3s-armhf',
};
const KUBELET_KEY_PAIR = '/var/lib/kubelet/pki/kubelet-client-current.pem';

export const DEVICE_SOFTWARE: Record<DistributionName, DeviceSoftware> = {
  k3s: {
    service: 'k3s-agent',
    credentials: {
      kubeconfig: `${K3S_AGENT}/kubelet.kubeconfig`,
      ca: `${K3S_AGENT}/server-ca.crt`,
      cert: `${K3S_AGENT}/client-kubelet.crt`,
      key: `${K3S_AGENT}/client-kubelet.key`,
    },
    // An agent writes its kubelet's config anew at each start.
    configure: 'true',
    configFiles: [],
    architectures: Object.keys(K3S_FILES),
    programs: (version, architecture) => [
      {
        name: 'k3s',
        file: `${version}/${K3S_FILES[architecture]}`,
        checksums: `${version}/sha256sum-${architecture}.txt`,
        versionArgument: '--version',
      },
    ],
  },
  kubernetes: {
    service: 'kubelet',
    credentials: {
      kubeconfig: '/etc/kubernetes/kubelet.conf',
      ca: '/etc/kubernetes/pki/ca.crt',
      cert: KUBELET_KEY_PAIR,
      key: KUBELET_KEY_PAIR,
    },
    configure: 'kubeadm upgrade node',
    configFiles: [
      '/var/lib/kubelet/config.yaml',
      '/var/lib/kubelet/instance-config.yaml',
      '/var/lib/kubelet/kubeadm-flags.env',
    ],
    architectures: ['amd64', 'arm64', 'ppc64le', 's390x'],
    programs: (version, architecture) =>
      Object.entries({ kubeadm: 'version', kubelet: '--version' }).map(
        ([name, versionArgument]) => {
          const file = `${version}/bin/linux/${architecture}/${name}`;
          return { name, file, checksums: `${file}.sha256`, versionArgument };
        },
      ),
  },
};
