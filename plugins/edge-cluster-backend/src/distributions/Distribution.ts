import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Container, V1Volume } from '@kubernetes/client-node';
import type { HostConfig } from '../config/hostSchema';
import type { Profile } from '../config/profileSchema';
import type { Manifest } from '../kube/objects';
import type { Files } from '../kube/secrets';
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
}

/** The addresses of a cluster's API. */
export interface ApiAddresses {
  /** The URL in users' kubeconfigs. */
  endpoint: string;
  /** Where the backend dials. Never the user's own hostname, which could point anywhere. */
  dial: HostPort;
  /** The IP address that the cluster's nodes and pods are sent to. */
  advertised: HostPort;
  /** Every name and address that the serving certificate covers. */
  names: string[];
}

/** A plan whose keys and address exist. */
export interface TenantPlan extends ClusterPlan {
  identity: Identity;
  api: ApiAddresses;
}

/** A StatefulSet's pod, and what it finds in its Secret. */
export interface Workload {
  containers: V1Container[];
  volumes: V1Volume[];
  /** Read once at start, so a change restarts the pods. */
  files: Files;
  /** Become `<name>.crt` and `<name>.key` beside the files. */
  certificates: Record<string, LeafRequest>;
}

/** One version of one distribution: pure functions from a cluster to what runs it. */
export interface Distribution {
  datastoreImage: string;
  server(plan: TenantPlan): Workload;
  /** What the tenant must hold before a node can join and work, in order. */
  bootstrap(plan: TenantPlan): Manifest[];
  worker(plan: TenantPlan): Workload;
  /** The files that a worker joins with. They are renewed without a restart. */
  workerJoinFiles(plan: TenantPlan, token: BootstrapToken): Files;
}
