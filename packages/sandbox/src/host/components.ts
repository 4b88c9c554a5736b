import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { containerdConfig } from '../common/containerd.ts';
import {
  controllerManagerFlags,
  schedulerFlags,
} from '../common/controllers.ts';
import { writeJson, writeText } from '../common/files.ts';
import type { Flags } from '../common/flags.ts';
import { kubeletSettings, kubeProxyConntrackFlags } from '../common/kubelet.ts';
import { pauseImage } from '../images/names.ts';
import type { Programs } from '../programs/Programs.ts';
import type { HostAddresses } from './addresses.ts';
import { pkiFile } from './credentials.ts';
import { containerdSocket, containerdStateDir, inner } from './layout.ts';
import { reportingPlugin } from './podAddresses.ts';

/** One of the host's programs. The functions here also write the files that its flags name. */
export interface Component {
  program: string;
  flags: Flags;
}

const etcdUrl = 'http://127.0.0.1:2379';
// The default is under /usr, which belongs to the machine.
const volumePluginDir = '/run/volume-plugins';

export function etcd(programs: Programs): Component {
  return {
    program: programs.built('etcd'),
    flags: {
      'data-dir': inner.etcd,
      'listen-client-urls': etcdUrl,
      'advertise-client-urls': etcdUrl,
    },
  };
}

export function apiServer(
  programs: Programs,
  { nodeAddress, serviceRange }: HostAddresses,
): Component {
  return {
    program: programs.kubernetes('kube-apiserver'),
    flags: {
      'etcd-servers': etcdUrl,
      'advertise-address': nodeAddress,
      'service-cluster-ip-range': serviceRange,
      'allow-privileged': true,
      'authorization-mode': 'Node,RBAC',
      'enable-admission-plugins': 'NodeRestriction',
      'client-ca-file': pkiFile('ca.crt'),
      'tls-cert-file': pkiFile('serving.crt'),
      'tls-private-key-file': pkiFile('serving.key'),
      'kubelet-certificate-authority': pkiFile('ca.crt'),
      'kubelet-client-certificate': pkiFile('admin.crt'),
      'kubelet-client-key': pkiFile('admin.key'),
      'kubelet-preferred-address-types': 'InternalIP',
      'service-account-issuer': 'https://kubernetes.default.svc.cluster.local',
      'service-account-key-file': pkiFile('service-account.key'),
      'service-account-signing-key-file': pkiFile('service-account.key'),
    },
  };
}

export function controllerManager(programs: Programs): Component {
  return {
    program: programs.kubernetes('kube-controller-manager'),
    flags: {
      ...controllerManagerFlags,
      kubeconfig: inner.kubeconfig,
      'root-ca-file': pkiFile('ca.crt'),
      'service-account-private-key-file': pkiFile('service-account.key'),
      'flex-volume-plugin-dir': volumePluginDir,
    },
  };
}

export function scheduler(programs: Programs): Component {
  return {
    program: programs.kubernetes('kube-scheduler'),
    flags: { ...schedulerFlags, kubeconfig: inner.kubeconfig },
  };
}

/** containerd takes one folder of CNI plugins, and the cache's is shared. */
function gatherCniPlugins(programs: Programs): string {
  const dir = '/run/cni-plugins';
  mkdirSync(dir);
  for (const name of ['bridge', 'host-local', 'loopback', 'portmap'])
    symlinkSync(join(programs.cniDir, name), join(dir, name));
  writeFileSync(join(dir, 'report-address'), reportingPlugin, { mode: 0o755 });
  return dir;
}

export function containerd(
  programs: Programs,
  { podRange, lastPodAddress }: HostAddresses,
): Component {
  const cniConfigDir = join(inner.config, 'cni');
  // A bridge puts worker pods on one link, so that they can route their pod ranges to each other.
  writeJson(join(cniConfigDir, 'sandbox.conflist'), {
    cniVersion: '1.0.0',
    name: 'sandbox',
    plugins: [
      {
        type: 'bridge',
        bridge: 'pods',
        isDefaultGateway: true,
        hairpinMode: true,
        ipam: {
          type: 'host-local',
          ranges: [[{ subnet: podRange, rangeEnd: lastPodAddress }]],
        },
      },
      { type: 'portmap', capabilities: { portMappings: true } },
      { type: 'report-address' },
    ],
  });
  const config = containerdConfig({
    root: inner.containerd,
    state: containerdStateDir,
    pauseImage,
    cniBinDir: gatherCniPlugins(programs),
    cniConfigDir,
  });
  return {
    program: programs.unpacked('containerd'),
    flags: { config: writeText(join(inner.config, 'containerd.toml'), config) },
  };
}

export function kubelet(
  programs: Programs,
  { nodeAddress, nodeName }: HostAddresses,
): Component {
  const config = writeJson(join(inner.config, 'kubelet.json'), {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    ...kubeletSettings,
    containerRuntimeEndpoint: `unix://${containerdSocket}`,
    authentication: { x509: { clientCAFile: pkiFile('ca.crt') } },
    tlsCertFile: pkiFile('serving.crt'),
    tlsPrivateKeyFile: pkiFile('serving.key'),
    clusterDNS: [nodeAddress],
    clusterDomain: 'cluster.local',
    maxPods: 250,
    serializeImagePulls: false,
    volumePluginDir,
  });
  return {
    program: programs.kubernetes('kubelet'),
    flags: {
      config,
      kubeconfig: pkiFile('kubelet.kubeconfig'),
      'hostname-override': nodeName,
      'node-ip': nodeAddress,
    },
  };
}

export function kubeProxy(
  programs: Programs,
  { nodeName, podRange }: HostAddresses,
): Component {
  return {
    program: programs.kubernetes('kube-proxy'),
    flags: {
      ...kubeProxyConntrackFlags,
      kubeconfig: inner.kubeconfig,
      'hostname-override': nodeName,
      'cluster-cidr': podRange,
      // Replies then pass the node even on a kernel without br_netfilter.
      'masquerade-all': true,
      'iptables-min-sync-period': '0s',
      'oom-score-adj': 0,
    },
  };
}

export function coreDns(
  programs: Programs,
  { nodeAddress }: HostAddresses,
): Component {
  // No cache, so that a new name resolves at once. No name outside the cluster exists.
  const corefile = `cluster.local {
  bind ${nodeAddress}
  errors
  kubernetes {
    kubeconfig ${inner.kubeconfig} sandbox
    pods insecure
    ttl 0
  }
}
. {
  bind ${nodeAddress}
  template ANY ANY {
    rcode NXDOMAIN
  }
}
`;
  return {
    program: programs.tool('coredns'),
    flags: { conf: writeText(join(inner.config, 'Corefile'), corefile) },
  };
}
