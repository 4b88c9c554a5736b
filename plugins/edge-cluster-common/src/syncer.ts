// What the backend and a cluster's syncer agree on. The syncer's bundle holds this file, so it imports nothing.

/** The one Node of a cluster with shared nodes. It stands for all the host's nodes. @internal */
export const SHARED_NODE = 'shared';

/** The port on which the syncer answers the cluster's API server, and `/readyz`. @internal */
export const SYNCER_PORT = 10250;

/** The name of the webhook configurations that the syncer keeps in its cluster. Its ServiceCIDRs' names begin with it. @internal */
export const SYNCER_OBJECT = 'edge-cluster-syncer';

/** The provisioner of a cluster's StorageClasses, and the driver of its PersistentVolumes. @internal */
export const HOST_PROVISIONER = 'host.edgecluster.dev';

/** The labels of what the syncer makes on the host. @internal */
export const SYNCED_LABELS = {
  /** On every object, with the value `true`. */
  synced: 'edgecluster.dev/synced',
  /** On a pod that one of the cluster's own NetworkPolicies selects. */
  ingressIsolated: 'edgecluster.dev/ingress-isolated',
  egressIsolated: 'edgecluster.dev/egress-isolated',
} as const;

/** On what the syncer makes on the host: the object of the cluster that it stands for. @internal */
export const SOURCE_ANNOTATIONS = {
  namespace: 'edgecluster.dev/source-namespace',
  name: 'edgecluster.dev/source-name',
  uid: 'edgecluster.dev/source-uid',
} as const;

/** On an Ingress: the generation that its addresses are for. Its status has no field for that. @internal */
export const SERVED_GENERATION_ANNOTATION = 'edgecluster.dev/served-generation';

/** The host's NetworkPolicy with all that a pod may call. A cluster's own policies open only parts of it. @internal */
export const OPEN_EGRESS_POLICY = 'open-egress';

/**
 * The syncer's `config.json`. Beside it lie `server-ca.crt`, `client-ca.crt`, and the `.crt` and `.key`
 * of `serving` (for `address`) and of `client` (for the cluster's API). All are read once, at the start.
 * @internal
 */
export interface SyncerConfig {
  /** Ends each hostname, so that no other cluster can have it. */
  clusterId: string;
  /** The host's namespace for the cluster's pods. */
  namespace: string;
  /** The folder with the `token` and `ca.crt` for the host's API, whose address is in the environment. */
  accountDir: string;
  /** The ClusterIP and port, on the host, of the cluster's API. */
  api: { host: string; port: number };
  /** The ClusterIP of the syncer's own Service, and the port that it listens on. */
  address: { host: string; port: number };
  /** The common name in the certificate with which the API server calls kubelets. */
  kubeletClient: string;
  /** The version that the Node reports. */
  version: string;
  /** When the cluster's keys were last rotated. Pods' tokens from earlier keys no longer work. */
  keysRotatedAt?: string;
  /** What the Node reports as allocatable. */
  capacity: Record<string, string>;
  /** The limits that the host gives a container that names none. */
  defaultLimits: Record<string, string>;
  /** Added to the spec of every pod. */
  placement: {
    nodeSelector: Record<string, string>;
    tolerations: object[];
    runtimeClassName?: string;
  };
  /** The host's classes on offer, the default first. If absent, the host's default is offered as `default`. */
  storageClasses?: string[];
  /** Whether the host's namespace has network policies. */
  isIsolated: boolean;
  gateway?: { name: string; namespace: string; domain: string };
  /** Writes `/etc/hosts` for a pod that has a subdomain. */
  busyboxImage: string;
}
