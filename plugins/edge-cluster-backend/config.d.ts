type TextMap = { [key: string]: string | number | boolean };

type Quantities = { [resource: string]: string | number };

type Resources = {
  requests?: Quantities;
  limits?: Quantities;
};

type Toleration = {
  key?: string;
  operator?: 'Exists' | 'Equal';
  value?: string;
  effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
  tolerationSeconds?: number;
};

/** Has either `cidr` or `namespace`. */
type NetworkPeer = {
  /** The pods in this namespace of the host. */
  namespace?: string;
  /** Only those of them with these labels. */
  podLabels?: TextMap;
  cidr?: string;
  /** For TCP and UDP. Defaults to all. */
  ports?: number[];
};

type ChartRepository = {
  /** An `https`, `http` or `oci` URL. */
  url: string;
  /** A Secret in the host's system namespace, with the keys `username` and `password`. */
  credentialsSecret?: string;
  /** For an OCI registry without TLS. */
  plainHttp?: boolean;
};

interface CloudPreset {
  image: string;
  /** Replaces the preset's command. */
  command?: string[];
  /** They follow the preset's own, and may use `$(CLUSTER_NAME)`, `$(POD_CIDR)` and `$(NODE_NAME)`. */
  args?: string[];
  /**
   * Environment variables.
   * @deepVisibility secret
   */
  env?: TextMap;
  /** Environment variables from Secrets in the tenant's kube-system. */
  secretEnv?: { [variable: string]: { secret: string; key: string } };
  /** Each needs one of `hostPath`, `configMap`, `secret` and `emptyDir`. */
  volumes?: Array<{
    mountPath: string;
    subPath?: string;
    /** Defaults to true, except for `emptyDir`. */
    readOnly?: boolean;
    hostPath?: string;
    configMap?: string;
    secret?: string;
    emptyDir?: true;
  }>;
  /** ConfigMaps to make, by name. A change restarts the pods. */
  configMaps?: { [name: string]: TextMap };
  /**
   * Secrets to make, by name. A change restarts the pods.
   * @deepVisibility secret
   */
  secrets?: { [name: string]: TextMap };
  /** More rules for its ClusterRole. */
  rules?: Array<{
    apiGroups: string[];
    resources: string[];
    resourceNames?: string[];
    verbs: string[];
  }>;
  nodeSelector?: TextMap;
  tolerations?: Toleration[];
}

interface CloudManagerPreset extends CloudPreset {
  name: 'cloud-controller-manager' | 'cloud-node-manager';
}

interface AutoscalerPreset extends CloudPreset {
  name: 'cluster-autoscaler';
  /** As its `--cloud-provider` takes it, such as `azure`. */
  cloudProvider: string;
  nodeGroups?: Array<{ name: string; min: number; max: number }>;
  /** Defaults to false. */
  hostNetwork?: boolean;
}

interface ChartPreset {
  name: 'portainer' | 'edge-core';
  /** A mirror of its makers' repository. */
  repository?: ChartRepository;
  /** Defaults to the one that the preset was checked against. */
  version?: string;
}

type AddonPreset = ChartPreset | CloudManagerPreset | AutoscalerPreset;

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
        /** The host's pod and Service ranges, beyond those that its API shows. Clusters must keep clear of them, and their pods cannot call them. */
        addressRanges?: string[];
        /** The NetworkPolicies in each cluster's namespace. */
        networkPolicies?: {
          /** With false, they are removed. Defaults to true. */
          enabled?: boolean;
          /** The backend's pods, which may reach datastores. Defaults to all in the system namespace. */
          backend?: { namespace: string; podLabels?: TextMap };
          /** The host's DNS servers, on port 53 unless given. Defaults to the pods in `kube-system` and those of OpenShift. */
          dns?: NetworkPeer[];
          /** What servers, workers and Helm Jobs may call besides, even in a blocked range. */
          egress?: NetworkPeer[];
          /** Who else may call worker pods. */
          workerIngress?: NetworkPeer[];
          /** The gateway's pods, which may call pods on shared nodes. Defaults to all in the Gateway's namespace. */
          gateway?: NetworkPeer[];
          /** Ranges that clusters' pods may not call, besides link-local addresses and the host's own. */
          blockedRanges?: string[];
        };
        /** Whether a create is refused when no node has room for it, or waits for a new node. Defaults to `wait` on a cloud's nodes. */
        whenFull?: 'refuse' | 'wait';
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
        /** Clusters with `workers: { shared: true }` run their pods unprivileged on this host's own nodes. */
        sharedNodes?: {
          /** The owners who may have such clusters, or `*` for all. Defaults to nobody. */
          allowedOwners?: string[];
          /** Selects the nodes that run their pods. */
          nodeSelector?: TextMap;
          tolerations?: Toleration[];
          /** The RuntimeClass of all their pods, such as one for gVisor or Kata. */
          runtimeClassName?: string;
          /** The host's StorageClasses that their claims may use. The first is the default. Defaults to the host's default class. */
          storageClasses?: string[];
        };
        /** The Gateway that serves the Ingresses of clusters with shared nodes. Without it they get no URLs. */
        gateway?: {
          name: string;
          namespace: string;
          /** Each Ingress gets a name directly under it, so it needs a wildcard DNS record. */
          domain: string;
          /** The port in URLs, if it is not the default of their scheme. */
          port?: number;
        };
        /** The namespaces in which clusters' `credentials` may be kept. Each needs deploy/credential-namespace.yaml. */
        credentialNamespaces?: {
          [namespace: string]: {
            /** The owners whose clusters may use it, or `*` for all. Defaults to nobody. */
            allowedOwners?: string[];
            /** The only format that it takes. Defaults to any. */
            format?: 'argocd' | 'kubeconfig';
          };
        };
      };
    };
    /** Defaults to the host named `default`, or else the first. */
    defaultHost?: string;
    /** The versions on offer. The first of each list is its default. Images default to the public ones. */
    distributions?: {
      k3s?: {
        versions?: Array<{
          /** Such as `v1.36.6+k3s1`. */
          version: string;
          images?: {
            server?: string;
            worker?: string;
            datastore?: string;
            busybox?: string;
          };
        }>;
      };
      kubernetes?: {
        versions?: Array<{
          /** Such as `v1.36.6`. */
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
            flannel?: string;
            flannelCni?: string;
            tunnelServer?: string;
            tunnelAgent?: string;
            localPath?: string;
            busybox?: string;
          };
        }>;
      };
    };
    /** Control planes that are kept ready, each for a create that asks for the same. Fields left out are a cluster's defaults. */
    pools?: Array<{
      /** How many to keep, at most 100. */
      size: number;
      host?: string;
      distribution?: 'k3s' | 'kubernetes';
      version?: string;
      profile?: string;
      servers?: 1 | 3;
      /** With `shared`, the syncer and DNS already run too. The host must allow shared nodes to some owner. */
      workers?: { shared: boolean };
      storage?: { size?: string; ephemeral?: boolean };
      exposure?: { type: 'LoadBalancer' | 'NodePort' | 'ClusterIP' };
      network?: { podCidr?: string; serviceCidr?: string };
    }>;
    /** How many clusters of a profile on a host take changed config at a time, once one has. Defaults to 5. */
    rolloutBatchSize?: number;
    /** How long before its expiry a cluster's owners are warned. Defaults to `1d`. */
    expiryWarning?: string;
    /** How long a device may be not Ready before it counts as offline. Defaults to `5m`. */
    deviceGraceTime?: string;
    /** The sizes and placements on offer, by name. Without any, there is one named `default`. */
    profiles?: {
      [name: string]: {
        description?: string;
        /** The longest that a cluster may live, such as `30d`. A new one that names no expiry gets this. */
        maxLife?: string;
        /** For each container. k3s runs the controller manager and scheduler inside `server`. */
        resources?: {
          server?: Resources;
          controllerManager?: Resources;
          scheduler?: Resources;
          tunnel?: Resources;
          datastore?: Resources;
          worker?: Resources;
          helm?: Resources;
        };
        /** Entries for the `hard` of each cluster's ResourceQuota. They add to and override those that follow from its spec. */
        quota?: Quantities;
        /** For the containers in each cluster's namespace, as in a LimitRange. */
        limitRange?: {
          /** For those that state no request. Defaults to 10m of CPU and 32Mi of memory. */
          defaultRequest?: Quantities;
          /** For those that state no limit. */
          default?: Quantities;
          max?: Quantities;
        };
        /** For the namespace that holds the pods of a cluster with shared nodes. */
        sharedNodes?: {
          /** Entries for the `hard` of its ResourceQuota. They add to and override the defaults. */
          quota?: Quantities;
          /** For containers that state no request. They add to and override the defaults. */
          defaultRequests?: Quantities;
          /** For containers that state no limit. They add to and override the defaults. */
          defaultLimits?: Quantities;
        };
        /** Places the server and datastore pods. */
        nodeSelector?: TextMap;
        tolerations?: Toleration[];
        priorityClassName?: string;
        /** For the volumes of new clusters. Defaults to the host's default class. */
        storageClassName?: string;
        /** The size of each worker's volume. Defaults to `10Gi`. */
        workerStorageSize?: string;
        /** How long an autoscaled worker is idle before it is removed. Defaults to `10m`. */
        workerIdleTime?: string;
        /** How long a worker's pods get to leave before it is stopped anyway. Defaults to `5m`. */
        workerDrainTime?: string;
        /** flannel's backend for new clusters, or `none` if an add-on brings the pod network. Defaults to `vxlan`. */
        podNetwork?: 'vxlan' | 'host-gw' | 'wireguard-native' | 'none';
        /** The registry that k3s takes its own images from, in place of Docker Hub. */
        k3sSystemRegistry?: string;
        /**
         * The `registries.yaml` of k3s worker pods. A cluster's admins can read it.
         * @deepVisibility secret
         */
        k3sRegistries?: {
          mirrors?: { [registry: string]: { [key: string]: unknown } };
          configs?: { [registry: string]: { [key: string]: unknown } };
        };
        /** The packaged components that k3s leaves out. Defaults to `metrics-server`, which breaks discovery without a node. */
        k3sDisable?: Array<
          | 'coredns'
          | 'servicelb'
          | 'traefik'
          | 'local-storage'
          | 'metrics-server'
          | 'runtimes'
        >;
        /** Defaults to `IfNotPresent`. */
        imagePullPolicy?: 'Always' | 'IfNotPresent' | 'Never';
        /** Names of Secrets in the host's system namespace. */
        imagePullSecrets?: string[];
        /** The port of the API's Service. Without it a new cluster gets 7443, and each keeps the port that it has. */
        apiPort?: number;
        /** The port of the API's Service that the nodes of a `kubernetes` cluster open their tunnels to. Defaults to 8132. */
        tunnelPort?: number;
        /** KubeletConfiguration fields for worker pods, and for devices that join with kubeadm. */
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
        /** `GOGC` for the servers and the datastore, from 10 to 1000. Below Go's 100, it trades processor time for memory. */
        gcPercent?: number;
        /** Has the clusters accept ID tokens from this issuer. Its users and groups get the prefix `oidc:`. */
        oidc?: {
          /** An https URL, exactly as in the tokens' `iss`. */
          issuerUrl: string;
          /** A public client, since no kubeconfig holds a secret. */
          clientId: string;
          /** Defaults to `sub`. */
          usernameClaim?: string;
          /** Defaults to `groups`. */
          groupsClaim?: string;
          /** What kubelogin asks for besides `openid`. */
          extraScopes?: string[];
          /** The issuer's CA, as PEM in base64. */
          caData?: string;
          /** Whether a cluster's owner and `access` list get their roles in it. Defaults to false. */
          bindRoles?: boolean;
          /** The claim's value for a catalog user, such as `{name}@example.com`. Defaults to `{name}`. */
          usernameFormat?: string;
          /** The claim's value for a catalog group. Defaults to `{name}`. */
          groupFormat?: string;
          /** The values of users and groups that follow no format. */
          claimValues?: Array<{ ref: string; value: string }>;
        };
      };
    };
    /** Defaults to the profile named `default`, or else the first. */
    defaultProfile?: string;
    /** The add-ons on offer, by name. Each has one of `manifests`, `helm` and `preset`. */
    addons?: {
      [name: string]: {
        description?: string;
        /** Defaults to both. */
        distributions?: Array<'k3s' | 'kubernetes'>;
        /** Add-ons that come with it, and are installed before it. */
        dependsOn?: string[];
        /** Defaults to the add-on's name for a chart, and to `default` for manifests. */
        namespace?: string;
        manifests?: Array<{
          /**
           * YAML text.
           * @visibility secret
           */
          inline?: string;
          /** Read through Backstage's URL reader. */
          url?: string;
          /** A Secret in the host's system namespace, each of whose keys is a file. */
          secret?: string;
        }>;
        helm?: {
          repository: ChartRepository;
          chart: string;
          /** One exact version. */
          version: string;
          /** Defaults to `5m`. */
          timeout?: string;
        };
        /** A ready-made add-on. */
        preset?: AddonPreset;
        /**
         * The chart's values.
         * @deepVisibility secret
         */
        values?: { [key: string]: unknown };
        /** The dotted paths of the values that a cluster may set. */
        openValues?: string[];
      };
    };
    /** How often add-ons are checked for drift, and their URLs and Secrets read again. Defaults to `1m`. */
    addonCheckInterval?: string;
    /** How many clusters on a host take a changed add-on at a time. Defaults to 5. */
    addonBatchSize?: number;
    helm?: {
      /** An image with Helm 4 on its path. Defaults to `docker.io/alpine/helm`. */
      image?: string;
      /** The repositories that owners may install charts from, by name. */
      repositories?: { [name: string]: ChartRepository };
    };
    kustomize?: {
      /** An image with kustomize and a shell on its path. Defaults to `registry.k8s.io/kustomize/kustomize`. */
      image?: string;
      /** A BusyBox image with `httpd`, which hands the result to the backend. */
      transferImage?: string;
    };
    /** The programs that run beside a cluster with shared nodes. */
    syncer?: {
      /** An image with Node.js 24 on its path. Defaults to `docker.io/library/node:24-alpine`. */
      image?: string;
      /** The cluster's CoreDNS. Defaults to `registry.k8s.io/coredns/coredns`. */
      dnsImage?: string;
    };
    /** How devices are upgraded to their cluster's version. */
    deviceUpgrades?: {
      /** Where devices download programs. Each has the layout of its official site, which is the default. */
      mirrors?: { k3s?: string; kubernetes?: string };
      /** Digests that replace the mirror's checksum files. A mirror with plain HTTP needs one for each file. */
      digests?: Array<{
        /** The path under the mirror, such as `v1.36.6+k3s1/k3s`. */
        file: string;
        sha256: string;
      }>;
      /** How long pods get to leave a device. Defaults to `5m`. */
      drainTime?: string;
      /** How long a device gets to turn Ready before it restores its old version. Defaults to `5m`. */
      readyTime?: string;
    };
    /** Without it there are no backups, restores, clones or moves. */
    backups?: {
      s3: {
        /** The URL of a store other than AWS's. */
        endpoint?: string;
        /** Defaults to `us-east-1`. */
        region?: string;
        bucket: string;
        /** A folder in the bucket. */
        prefix?: string;
        /** Puts the bucket in the URL's path. Defaults to true with an `endpoint`. */
        forcePathStyle?: boolean;
        /**
         * Without it, the AWS SDK looks for credentials in its usual places.
         * @visibility secret
         */
        accessKeyId?: string;
        /** @visibility secret */
        secretAccessKey?: string;
      };
      /** The first encrypts new backups. All of them open old ones. */
      keys: Array<{
        id: string;
        /**
         * At least 32 random characters.
         * @visibility secret
         */
        secret: string;
      }>;
      /** How many backups taken on demand a cluster may have. Defaults to 20. */
      maxOnDemand?: number;
      /** How long a backup from before a restore, a delete or an expiry is kept. Defaults to `7d`. */
      safetyRetention?: string;
      /** A BusyBox with `httpd`, which takes in a snapshot. Defaults to `docker.io/library/busybox:1.37`. */
      transferImage?: string;
    };
    /** Groups and users who may do anything to any cluster. */
    admins?: string[];
    access?: {
      /** With false, the permission policy alone decides what users may do. Defaults to true. */
      requireOwnership?: boolean;
      /** Whether the members of a group's child groups count as its members. Defaults to true. */
      includeChildGroups?: boolean;
      /** Whether a user's groups must also be theirs in the catalog, which ends the credentials of those who leave one. Defaults to true. */
      recheckGroups?: boolean;
      /** Maps the subject of an outside service token to the owners that it acts for. */
      services?: Array<{ subject: string; owners: string[] }>;
    };
    limits?: {
      /** For each cluster. Defaults to 10. */
      maxWorkers?: number;
      /** On all hosts together. No limit by default. */
      maxClustersPerOwner?: number;
      /** No limit by default. */
      maxClustersPerHost?: number;
      /** For each datastore. Defaults to `20Gi`. */
      maxStorageSize?: string;
      /** Defaults to `8h`. */
      defaultKubeconfigTtl?: string;
      /** Defaults to `7d`. */
      maxKubeconfigTtl?: string;
      /** The life of a token in the Secret of a `credentials` entry. Defaults to `3d`, and is at most `maxKubeconfigTtl`. */
      credentialTtl?: string;
      /** Defaults to `1h`. */
      defaultJoinTokenTtl?: string;
      /** Defaults to `7d`. */
      maxJoinTokenTtl?: string;
      /** For a join token that is bound to a name, or needs approval. Defaults to `365d`, and is at least `maxJoinTokenTtl`. */
      maxRestrictedJoinTokenTtl?: string;
    };
    kubernetesPlugin?: {
      /** Lets Backstage's Kubernetes plugin, and so all its users, read every cluster. Defaults to false. */
      enabled?: boolean;
    };
    catalog?: {
      /** The namespace of the clusters' entities. Defaults to `default`. */
      namespace?: string;
    };
  };
}
