import type {
  ClusterSpec,
  JoinTokenRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1Container,
  V1HostAlias,
  V1Volume,
} from '@kubernetes/client-node';
import type { HostConfig } from '../config/hostSchema';
import type { Profile } from '../config/profileSchema';
import type { Settings } from '../config/readSettings';
import type { Manifest } from '../kube/objects';
import type { Files } from '../kube/secrets';
import type { WantedAddon } from '../model/addonCatalog';
import type { RetiredDevice } from '../model/revocations';
import type { LeafRequest } from '../pki/certificates';
import type { Identity } from '../pki/identity';
import type { BootstrapToken } from '../pki/workerCredentials';
import type { HostPort } from '../util/addresses';

/** A checked cluster, and the config that it refers to. */
export interface ClusterPlan {
  name: string;
  id: string;
  namespace: string;
  spec: ClusterSpec;
  profile: Profile;
  host: HostConfig;
  addons: WantedAddon[];
  /** The images that shared nodes need. */
  syncer: Settings['syncer'];
  /** The port of the API's Service. */
  apiPort: number;
  /** How the datastore's volumes are named. */
  dataVolume: string;
  /** The API's Services select no pod, so that no client can write to the cluster. */
  isClosed?: boolean;
  /** Like `isClosed`, while revocations are pending. The backend port-forwards through the host. */
  isGated?: boolean;
  /** The devices whose certificates the API refuses. */
  refusedDevices?: RetiredDevice[];
  /** etcd's quota in bytes. It lags behind the spec until the host has grown the volume. */
  datastoreQuota?: number;
  /** The default memory limit of workers that ran without one. */
  workerMemory?: string;
  /** The cluster waits in a warm pool, so nobody is granted access to it. */
  isUnclaimed?: boolean;
}

export function hasExternalCloudProvider({ addons }: ClusterPlan): boolean {
  return addons.some(addon => addon.externalCloudProvider);
}

/** The addresses of a cluster's API. */
export interface ApiAddresses {
  /** The URL in users' kubeconfigs. */
  endpoint: string;
  /** Where the backend dials. Never the user's own hostname, which could point anywhere. */
  dial: HostPort;
  /** The IP address that the cluster's nodes and pods are sent to. */
  advertised: HostPort;
  /** Replaces `advertised` where nodes must reach each server. All the addresses have the same port. */
  perServer?: HostPort[];
  /** Where the tunnel's server is, at the hosts of `dial` and `advertised`. Only for a cluster with a tunnel. */
  tunnel?: Pick<ApiAddresses, 'dial' | 'advertised'>;
  /** Every name and address that the serving certificate covers. */
  names: string[];
  /** With shared nodes: the host's ClusterIPs of the API, on its own port and on port 443. */
  clusterIps?: { api: string; https: string };
}

/** A plan whose keys and address exist. */
export interface TenantPlan extends ClusterPlan {
  identity: Identity;
  api: ApiAddresses;
}

/** A StatefulSet's pod, and what it finds in its Secret. */
export interface Workload {
  containers: V1Container[];
  /** The containers start once these sidecars have passed their startup probes. */
  sidecars?: V1Container[];
  annotations?: Record<string, string>;
  serviceAccountName?: string;
  hostAliases?: V1HostAlias[];
  volumes: V1Volume[];
  /** Read once at start, so a change restarts the pods. */
  files: Files;
  /** Issued as `<name>.crt` and `<name>.key` beside the files. */
  certificates: Record<string, LeafRequest>;
  /** The programs read their certificates anew for each connection, so a renewal needs no restart. */
  reloadsCertificates?: boolean;
  /** Defaults to what the spec says. */
  replicas?: number;
  /** The size of each pod's volume. Defaults to what the spec or the profile says. */
  dataSize?: string;
}

export interface JoinInput {
  version: string;
  endpoint: string;
  serverCa: string;
  /** The credential that the device asks for its certificate with. */
  token: string;
  requireApproval: boolean;
  node: Pick<JoinTokenRequest, 'nodeName' | 'nodeIp' | 'labels'>;
  kubeletFlags: Record<string, string>;
}

export interface Join {
  /** The token, in the form that the distribution takes. */
  token: string;
  /** For `sh`, as root on the device. */
  script: string;
}

/** A Deployment in the tenant's kube-system that pods rely on. */
export interface SystemDeployment {
  name: string;
  labelSelector: string;
}

/** One version of one distribution: pure functions from a cluster to what runs it. */
export interface Distribution {
  datastoreImage: string;
  /** Runs the pod that tries a cluster's DNS. */
  busyboxImage: string;
  /** Whether each node keeps a tunnel to each server, so that one shared address will not do. */
  needsAddressPerServer: boolean;
  /** Whether a server waits for a datastore that is still starting. k3s exits after five seconds. */
  awaitsDatastore: boolean;
  /** The common name in the certificate with which the API server calls kubelets. */
  kubeletClient: string;
  server(plan: TenantPlan): Workload;
  /** The objects that a tenant needs before a node can join, grouped by the condition that reports them. */
  bootstrap(plan: TenantPlan): Record<string, Manifest[]>;
  /** What must run before a cluster with a node is Ready. */
  systemDeployments(plan: ClusterPlan): SystemDeployment[];
  /** A server's last log message when it cannot read the files that it keeps in the datastore. */
  unreadableFilesError?: string;
  /** The annotation that also holds a Node's address, where nodes do not correct it themselves. */
  nodeAddressAnnotation?: string;
  /** The group that a bootstrap token's holder is in. */
  tokenGroup: string;
  join(input: JoinInput): Join;
  worker(plan: TenantPlan): Workload;
  /** The files that a worker joins with. They are renewed without a restart. */
  workerJoinFiles(plan: TenantPlan, token: BootstrapToken): Files;
}
