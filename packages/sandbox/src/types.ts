import type { gateway } from './gateway/gateway.ts';
import type { HostName } from './host/addresses.ts';

/** Receives one line of progress at a time. */
export type Log = (line: string) => void;

export interface InstallOptions {
  /** Holds programs and built images, and is shared by every checkout. */
  cacheDir: string;
  log: Log;
}

export interface StartOptions extends InstallOptions {
  /** Holds the host's etcd, keys, volumes, image store and logs. Survives a stop. */
  stateDir: string;
  /** Which of the machine's two hosts. Each needs a state folder of its own. */
  name?: HostName;
  /** Fetch the real `rancher/k3s` and offer it in place of the stand-in. */
  pull?: boolean;
}

export interface StopOptions {
  stateDir: string;
  name?: HostName;
}

export interface K3sVersion {
  version: string;
  images: {
    server: string;
    worker: string;
    datastore: string;
    busybox: string;
  };
}

export interface KubernetesVersion {
  version: string;
  images: {
    apiServer: string;
    controllerManager: string;
    scheduler: string;
    worker: string;
    datastore: string;
    pause: string;
    kubeProxy: string;
    coreDns: string;
    flannel: string;
    flannelCni: string;
    tunnelServer: string;
    tunnelAgent: string;
    localPath: string;
    busybox: string;
  };
}

/** The versions that tenants can run here, newest first. */
export interface SandboxImages {
  k3s: K3sVersion[];
  kubernetes: KubernetesVersion[];
}

/** Where devices get the programs of both distributions. */
export interface Mirror {
  url: string;
  digests: Array<{ file: string; sha256: string }>;
}

export interface Sandbox {
  /** The path of an admin kubeconfig. */
  kubeconfig: string;
  /** Where `kubectl` and `helm` are. */
  binDir: string;
  /** A BusyBox image that the host and every worker hold. */
  workloadImage: string;
  /** An image with the real `helm`, which the host holds. */
  helmImage: string;
  /** An image with the real `kustomize`, which the host holds. */
  kustomizeImage: string;
  /** Images with Node.js and with CoreDNS, which the host holds. */
  nodeJsImage: string;
  coreDnsImage: string;
  k3s: 'stand-in' | 'real';
  images: SandboxImages;
  mirror: Mirror;
  /** The KubeletConfiguration fields that a tenant's workers need here. */
  kubeletSettings: Record<string, unknown>;
  /** Only the first host has one. See `waitForGateway`. */
  gateway?: typeof gateway;
}
