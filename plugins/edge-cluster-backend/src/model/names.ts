import { API_GROUP } from './EdgeCluster';

/** On everything that we make on a host. The controller watches by it. */
export const MANAGED_LABELS = {
  'app.kubernetes.io/managed-by': 'edge-cluster',
};
export const MANAGED_SELECTOR = Object.entries(MANAGED_LABELS)[0].join('=');

/** On a tenant's namespace: the object that it was made for, and the layout of what is in it. */
export const OWNER_UID_ANNOTATION = `${API_GROUP}/owner-uid`;
export const OWNER_NAME_ANNOTATION = `${API_GROUP}/cluster`;
export const LAYOUT_ANNOTATION = `${API_GROUP}/layout-version`;
export const LAYOUT_VERSION = '1';
/** The layout of a cluster whose keys have been rotated. It stops an earlier release, which would serve with the first keys. */
export const ROTATED_LAYOUT_VERSION = '2';

/** On the namespace of a cluster's pods: the cluster's first namespace. Whoever owns that one owns both. */
export const PODS_OF_ANNOTATION = `${API_GROUP}/pods-of`;

/** On a tenant's Node that is a worker pod. */
export const WORKER_NODE_LABEL = `${API_GROUP}/worker`;

/** On a Node: when the controller began to drain it. */
export const DRAIN_ANNOTATION = `${API_GROUP}/draining-since`;
/** On a Node: it was already cordoned before the drain. */
export const WAS_CORDONED_ANNOTATION = `${API_GROUP}/was-cordoned`;

/** In a tenant, on a probe object: a hash of the pods whose health it probes. */
export const PROBE_ANNOTATION = `${API_GROUP}/probe`;

/** In a tenant, on an add-on's record and on its Helm release. */
export const ADDON_LABEL = `${API_GROUP}/addon`;

/** In a tenant, the prefix of the role bindings for an OIDC issuer's users. */
export const OIDC_BINDING_PREFIX = 'edge-cluster:oidc-';

export const IDENTITY_SECRET = 'identity';
export const ROTATED_KEYS_SECRET = 'rotated-keys';
export const APPLIED_CONFIG_SECRET = 'applied-config';
export const RECORD_SECRET = 'cluster';
export const API_SERVICE = 'api';
/** With shared nodes, the Service that the cluster's DNS gives for `kubernetes.default`. */
export const POD_API_SERVICE = 'kubernetes';
/** The ClusterRole of deploy/rbac.yaml that a syncer has in the namespace of its cluster's pods. */
export const SYNCER_ROLE = 'edge-cluster-syncer';
/** The pod that restores a snapshot into a volume. */
export const RESTORE_POD = 'restore';

/** Each is a StatefulSet with a Secret of the same name. */
export type Component = 'datastore' | 'server' | 'worker' | 'syncer';

export const COMPONENT_LABEL = 'app.kubernetes.io/component';

/** The most servers, and so datastore members, that a cluster can have. */
export const MAX_SERVERS = 3;

/** The port that a server listens on in its pod. */
export const SERVER_PORT = 6443;

/** The port that a tunnel server listens on in its pod. */
export const TUNNEL_PORT = 8132;

/** The port of a new cluster's API. k3s's own balancer would take 6443 from the API of a k3s host. */
export const DEFAULT_API_PORT = 7443;
/** The port of a cluster whose status records none. */
export const UNRECORDED_API_PORT = 6443;

/** On a server's pod: the version that it runs, and how many servers it was made for. */
export const VERSION_ANNOTATION = `${API_GROUP}/version`;
export const SERVERS_ANNOTATION = `${API_GROUP}/servers`;

/** On a server's pod: a hash of the retired devices that it refuses. */
export const RETIRED_ANNOTATION = `${API_GROUP}/retired-hash`;

/** On a cluster: its owner has accepted the loss of the volumes on the workers beyond this many. */
export const ACCEPTED_LOSS_ANNOTATION = `${API_GROUP}/accepted-loss-beyond`;

/** In a tenant, the group of the workers' bootstrap token. */
export const WORKER_TOKEN_GROUP = 'system:bootstrappers:edge-cluster:workers';

/** A device asks this signer for its certificate, and gives its name and address in these annotations. */
export const ENROLMENT_SIGNER = 'kubernetes.io/kube-apiserver-client-kubelet';
export const ENROLMENT_NAME_ANNOTATION = 'edgecluster.dev/node-name';
export const ENROLMENT_ADDRESS_ANNOTATION = 'edgecluster.dev/address';

export function podName(component: Component, ordinal: number): string {
  return `${component}-${ordinal}`;
}

/** NaN if the name is not that of one of the component's pods. */
export function ordinalOf(component: Component, name: string): number {
  return Number(new RegExp(`^${component}-(\\d+)$`).exec(name)?.[1]);
}

/** A worker's Node has both a worker's name and its label, since a device can give itself the label. */
export function isWorkerNode(node: {
  name: string;
  labels?: Record<string, string | undefined> | null;
}): boolean {
  return (
    ordinalOf('worker', node.name) >= 0 &&
    Boolean(node.labels?.[WORKER_NODE_LABEL])
  );
}
