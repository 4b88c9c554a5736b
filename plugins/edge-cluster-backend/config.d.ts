type TextMap = { [key: string]: string | number | boolean };

type Resources = {
  requests?: { [resource: string]: string | number };
  limits?: { [resource: string]: string | number };
};

type Toleration = {
  key?: string;
  operator?: 'Exists' | 'Equal';
  value?: string;
  effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
  tolerationSeconds?: number;
};

export interface Config {
  edgeCluster?: {
    /**
     * The clusters that run control planes, by name. Each is reached in one of three ways:
     * `inCluster`; `kubeconfig` or `context`; or `url` and `token`.
     */
    hosts: {
      [name: string]: {
        /** Use the service account of the pod that Backstage runs in. */
        inCluster?: boolean;
        /** The path of a kubeconfig. With only `context`, kubectl's default files are read. */
        kubeconfig?: string;
        /** The kubeconfig's context. Defaults to its current one. */
        context?: string;
        /** The API server's https URL. It may have a path. */
        url?: string;
        /**
         * The bearer token for `url`.
         * @visibility secret
         */
        token?: string;
        /** The CA of `url`, as PEM in base64. */
        caData?: string;
        /** The path of a PEM file with the CA of `url`. */
        caFile?: string;
        /** Holds the EdgeCluster objects and the Lease. Defaults to `edge-cluster-system`. */
        namespace?: string;
        /** Whether the backend applies the CRD at start. Defaults to true. */
        applyCrd?: boolean;
        /** How the backend reaches tenants. `auto`, the default, dials them and falls back to a port-forward. */
        tenantRoute?: 'auto' | 'direct' | 'portForward';
        exposure?: {
          /** The default for new clusters. Defaults to `LoadBalancer`. */
          type?: 'LoadBalancer' | 'NodePort' | 'ClusterIP';
          /** The name or address to pair with node ports. Defaults to that of a Ready node. */
          nodeAddress?: string;
          /** The class of new load balancers. */
          loadBalancerClass?: string;
          /** Annotations for each API's Service. */
          annotations?: TextMap;
        };
        /** Worker pods are privileged, and so root on the host's nodes. */
        workerPods?: {
          /** The owners who may have them, or `*` for all. Defaults to nobody. */
          allowedOwners?: string[];
          /** Selects the nodes that are set aside for them. */
          nodeSelector?: TextMap;
          tolerations?: Toleration[];
        };
      };
    };
    /** Defaults to the host named `default`, or else the first. */
    defaultHost?: string;
    /** The versions on offer. The first of each list is its default. Images default to the public ones. */
    distributions?: {
      k3s?: {
        versions?: Array<{
          /** Such as `v1.34.10+k3s1`. */
          version: string;
          images?: { server?: string; worker?: string; datastore?: string };
        }>;
      };
      kubernetes?: {
        versions?: Array<{
          /** Such as `v1.34.3`. */
          version: string;
          images?: {
            apiServer?: string;
            controllerManager?: string;
            scheduler?: string;
            worker?: string;
            datastore?: string;
            pause?: string;
            kubeProxy?: string;
            coreDns?: string;
          };
        }>;
      };
    };
    /** The sizes and placements on offer, by name. Without any, there is one named `default`. */
    profiles?: {
      [name: string]: {
        description?: string;
        /** For each container. k3s runs the controller manager and scheduler inside `server`. */
        resources?: {
          server?: Resources;
          controllerManager?: Resources;
          scheduler?: Resources;
          datastore?: Resources;
          worker?: Resources;
        };
        /** Places the server and datastore pods. */
        nodeSelector?: TextMap;
        tolerations?: Toleration[];
        priorityClassName?: string;
        /** For the volumes of new clusters. Defaults to the host's default class. */
        storageClassName?: string;
        /** The size of each worker's volume. Defaults to `10Gi`. */
        workerStorageSize?: string;
        /** Defaults to `IfNotPresent`. */
        imagePullPolicy?: 'Always' | 'IfNotPresent' | 'Never';
        /** Names of Secrets in the host's system namespace. */
        imagePullSecrets?: string[];
        /** The port of the API's Service. Defaults to 6443. */
        apiPort?: number;
        /** KubeletConfiguration fields for worker pods. */
        kubelet?: { [field: string]: unknown };
        /** More flags, by their names without dashes. They override ours. */
        serverArgs?: {
          apiServer?: TextMap;
          controllerManager?: TextMap;
          scheduler?: TextMap;
        };
        /**
         * Environment variables for the server's containers.
         * @deepVisibility secret
         */
        serverEnv?: TextMap;
      };
    };
    /** Defaults to the profile named `default`, or else the first. */
    defaultProfile?: string;
    /** Groups and users who may do anything to any cluster. */
    admins?: string[];
    access?: {
      /** Maps the subject of an outside service token to the owners that it acts for. */
      services?: Array<{ subject: string; owners: string[] }>;
    };
    limits?: {
      /** For each cluster. Defaults to 10. */
      maxWorkers?: number;
      /** For each datastore. Defaults to `20Gi`. */
      maxStorageSize?: string;
      /** Defaults to `8h`. */
      defaultKubeconfigTtl?: string;
      /** Defaults to `7d`. */
      maxKubeconfigTtl?: string;
    };
    catalog?: {
      /** The namespace of the clusters' entities. Defaults to `default`. */
      namespace?: string;
    };
  };
}
