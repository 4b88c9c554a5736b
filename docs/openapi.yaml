# Generated from the schemas by ./dev yarn generate.
openapi: 3.0.3
info:
  title: Edge Cluster
  version: "1"
  license:
    name: Apache-2.0
servers:
  - url: /api/edge-cluster/v1
security:
  - backstage: []
paths:
  /options:
    get:
      operationId: getOptions
      summary: The hosts, versions, profiles and limits on offer.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  hosts:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        default:
                          type: boolean
                        exposure:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - LoadBalancer
                                - NodePort
                                - ClusterIP
                          required:
                            - type
                        workerPods:
                          type: object
                          properties:
                            allowedOwners:
                              type: array
                              items:
                                type: string
                          required:
                            - allowedOwners
                        sharedNodes:
                          type: object
                          properties:
                            allowedOwners:
                              type: array
                              items:
                                type: string
                          required:
                            - allowedOwners
                        gateway:
                          description: Gives a URL to each Ingress of a cluster with shared nodes.
                          type: object
                          properties:
                            domain:
                              type: string
                          required:
                            - domain
                        credentialNamespaces:
                          description: Where clusters' credentials may be kept, by namespace.
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              allowedOwners:
                                type: array
                                items:
                                  type: string
                              format:
                                description: The only format that it takes. Absent for any.
                                type: string
                                enum:
                                  - argocd
                                  - kubeconfig
                            required:
                              - allowedOwners
                      required:
                        - name
                        - default
                        - exposure
                        - workerPods
                        - sharedNodes
                  versions:
                    type: array
                    items:
                      type: object
                      properties:
                        distribution:
                          type: string
                          enum:
                            - k3s
                            - kubernetes
                        version:
                          type: string
                        endOfSupport:
                          description: The day on which Kubernetes' fixes for this minor version end, if it is known.
                          type: string
                          format: date
                        default:
                          type: boolean
                          description: Whether it is the default of its distribution.
                      required:
                        - distribution
                        - version
                        - default
                  profiles:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        description:
                          type: string
                        default:
                          type: boolean
                        maxLife:
                          description: Its clusters expire at most this long after they are made.
                          type: string
                      required:
                        - name
                        - default
                  addons:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        description:
                          type: string
                        distributions:
                          type: array
                          items:
                            type: string
                            enum:
                              - k3s
                              - kubernetes
                        needsOwnNodes:
                          description: If true, a cluster with shared nodes cannot have it.
                          type: boolean
                        dependsOn:
                          type: array
                          items:
                            type: string
                        openValues:
                          type: array
                          items:
                            type: string
                          description: The dotted paths of the values that a cluster may set.
                        valueTypes:
                          type: object
                          additionalProperties:
                            type: string
                            enum:
                              - string
                              - number
                              - boolean
                              - json
                          description: The type of each open value that has a default in the catalog.
                      required:
                        - name
                        - distributions
                        - dependsOn
                        - openValues
                        - valueTypes
                  chartRepositories:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        url:
                          type: string
                      required:
                        - name
                        - url
                    description: Where releases may come from.
                  backups:
                    type: boolean
                    description: Whether there is a store, which restores and moves need too.
                  limits:
                    type: object
                    properties:
                      defaultJoinTokenTtl:
                        type: string
                      maxJoinTokenTtl:
                        type: string
                      maxRestrictedJoinTokenTtl:
                        type: string
                      maxWorkers:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      maxClustersPerOwner:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      maxClustersPerHost:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      maxStorageSize:
                        type: string
                      defaultKubeconfigTtl:
                        type: string
                      maxKubeconfigTtl:
                        type: string
                    required:
                      - defaultJoinTokenTtl
                      - maxJoinTokenTtl
                      - maxRestrictedJoinTokenTtl
                      - maxWorkers
                      - maxStorageSize
                      - defaultKubeconfigTtl
                      - maxKubeconfigTtl
                required:
                  - hosts
                  - versions
                  - profiles
                  - addons
                  - chartRepositories
                  - backups
                  - limits
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters:
    get:
      operationId: listClusters
      summary: List clusters.
      parameters:
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: owner
          in: query
          schema:
            type: string
        - name: mine
          in: query
          schema:
            description: Only those that the caller or one of its groups owns.
            type: string
        - name: host
          in: query
          schema:
            type: string
        - name: phase
          in: query
          schema:
            type: string
            enum:
              - Provisioning
              - Ready
              - Updating
              - Degraded
              - Sleeping
              - Failed
              - Deleting
              - Unknown
        - name: system
          in: query
          schema:
            type: string
        - name: version
          in: query
          schema:
            description: Those that run this version, or are being upgraded to it. v1.34 stands for all of its patches.
            type: string
            maxLength: 63
            pattern: ^v\d+\.\d+\S*$
        - name: offlineDevices
          in: query
          schema:
            description: Whether the cluster has a device that is offline.
            type: string
        - name: labelSelector
          in: query
          schema:
            description: "As in kubectl: region=north,tier in (a,b),!old"
            type: string
            maxLength: 1024
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: "The cluster's name: a DNS label, unique across hosts. Fixed."
                        owner:
                          type: string
                          description: The group or user that owns the cluster.
                        description:
                          description: What the cluster is for.
                          type: string
                          maxLength: 1000
                        system:
                          description: The catalog system that the cluster is part of.
                          type: string
                        labels:
                          description: Labels of the cluster's entity, and for filtering lists.
                          type: object
                          additionalProperties:
                            type: string
                        host:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: The host cluster that runs the control plane. Only a move changes it.
                        distribution:
                          type: string
                          enum:
                            - k3s
                            - kubernetes
                          description: k3s or upstream Kubernetes. Fixed.
                        version:
                          type: string
                          minLength: 1
                          maxLength: 63
                          description: One of the versions on offer. It can go up, by one minor version at a time.
                        profile:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description: One of the profiles on offer.
                        servers:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                          enum:
                            - 1
                            - 3
                          description: How many servers and datastore members run. Three outlast the loss of one.
                        workers:
                          type: object
                          properties:
                            count:
                              description: How many worker pods run on the host as nodes.
                              type: integer
                              minimum: 0
                              maximum: 1000
                            autoscale:
                              description: Adds a worker for pods that do not fit, and removes idle ones. In place of count.
                              type: object
                              properties:
                                min:
                                  type: integer
                                  minimum: 0
                                  maximum: 1000
                                max:
                                  type: integer
                                  minimum: 1
                                  maximum: 1000
                              required:
                                - min
                                - max
                              additionalProperties: false
                            shared:
                              description: Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.
                              type: boolean
                          additionalProperties: false
                          description: "Where pods run: on workers, which are privileged pods on the host, or on the host's own nodes."
                        storage:
                          type: object
                          properties:
                            size:
                              description: The size of each datastore member's volume, such as 2Gi. It can grow.
                              type: string
                            ephemeral:
                              description: Use no volume. The data is lost with its pod. Fixed.
                              type: boolean
                          additionalProperties: false
                          description: Where the datastore keeps its data.
                        exposure:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - LoadBalancer
                                - NodePort
                                - ClusterIP
                              description: The type of the API's Service on the host.
                            hostname:
                              description: A name for the API, for kubeconfigs. You point its DNS record.
                              type: string
                          required:
                            - type
                          additionalProperties: false
                          description: How the API is reached.
                        addons:
                          description: Software from the catalog to install. What each depends on comes with it.
                          maxItems: 50
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: One of the add-ons on offer.
                              values:
                                description: Only the Helm values that the add-on opens to users.
                                type: object
                                additionalProperties: {}
                            required:
                              - name
                            additionalProperties: false
                        network:
                          type: object
                          properties:
                            podCidr:
                              type: string
                              description: The range of pod addresses. Each node takes a /24.
                            serviceCidr:
                              type: string
                              description: The range of Service addresses.
                          required:
                            - podCidr
                            - serviceCidr
                          additionalProperties: false
                          description: Address ranges inside the cluster. Fixed.
                        access:
                          description: Who else may look inside and get kubeconfigs.
                          maxItems: 50
                          type: array
                          items:
                            type: object
                            properties:
                              subject:
                                type: string
                                description: A group or user.
                              role:
                                type: string
                                enum:
                                  - admin
                                  - edit
                                  - view
                              namespaces:
                                description: Required for edit. Without it, view covers all.
                                minItems: 1
                                maxItems: 20
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            required:
                              - subject
                              - role
                            additionalProperties: false
                        credentials:
                          description: Secrets on the host that let Argo CD or Flux use the cluster. Their tokens are renewed.
                          maxItems: 10
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                description: The last part of the Secret's name.
                              role:
                                type: string
                                enum:
                                  - admin
                                  - edit
                                  - view
                              format:
                                type: string
                                enum:
                                  - argocd
                                  - kubeconfig
                                description: argocd is a cluster Secret of Argo CD. kubeconfig puts a kubeconfig under the key value, where Flux reads it.
                              namespaces:
                                description: In the cluster. Required for edit. Without it, view covers all.
                                minItems: 1
                                maxItems: 20
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              hostNamespace:
                                description: Where the Secret is kept. Required if the host opens several namespaces to the owner for this format.
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            required:
                              - name
                              - role
                              - format
                            additionalProperties: false
                        sleeping:
                          type: boolean
                          description: While true, no pod runs. The data and the address are kept.
                        expiresAt:
                          description: When the cluster is deleted, with all its data.
                          type: string
                          format: date-time
                        backup:
                          description: When backups are taken, and how many are kept.
                          type: object
                          properties:
                            schedule:
                              description: "When to back up: five cron fields such as 0 3 * * *, a name such as @weekly, or never. It is in UTC, unless it begins like CRON_TZ=Europe/Oslo. Daily unless given."
                              type: string
                              maxLength: 100
                            keep:
                              description: "How many scheduled backups to keep, and as many from upgrades and from moves: 7 unless given."
                              type: integer
                              minimum: 1
                              maximum: 100
                            beforeUpgrade:
                              description: "Whether an upgrade waits for a backup: true unless given."
                              type: boolean
                          additionalProperties: false
                        fromBackup:
                          description: Starts the cluster with a backup's data. Fields that are left out come from the backup. Fixed.
                          type: object
                          properties:
                            id:
                              type: string
                              pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                              description: The backup to start from.
                            keepIdentity:
                              description: True brings back the lost cluster itself, with its id, CAs and devices. Otherwise it is a clone.
                              type: boolean
                            sourceIsGone:
                              description: An admin's word that the lost cluster does not run on a host that cannot be listed.
                              type: boolean
                          required:
                            - id
                          additionalProperties: false
                        deletionProtection:
                          type: boolean
                          description: While true, the cluster cannot be deleted.
                        id:
                          type: string
                          description: Random, and never used again.
                        entityRef:
                          type: string
                          description: The cluster's entity in the catalog.
                        createdAt:
                          type: string
                          format: date-time
                        generation:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                          description: Goes up with each change of the spec.
                        etag:
                          type: string
                          description: The ETag header of a read, for If-Match. It changes with the spec.
                        status:
                          type: object
                          properties:
                            phase:
                              type: string
                              enum:
                                - Provisioning
                                - Ready
                                - Updating
                                - Degraded
                                - Sleeping
                                - Failed
                                - Deleting
                                - Unknown
                            message:
                              type: string
                              description: Why the cluster is not Ready. Empty when it is.
                            observedGeneration:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                              description: The generation that this status is about; 0 before the first.
                            endpoint:
                              description: The URL of the cluster's API, once it has an address.
                              type: string
                            namespace:
                              type: string
                              description: The namespace on the host that holds all its parts.
                            conditions:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    description: Ready, Reconciling, Stalled, or one of the parts.
                                  status:
                                    type: string
                                    enum:
                                      - "True"
                                      - "False"
                                      - Unknown
                                  reason:
                                    type: string
                                  message:
                                    type: string
                                  lastTransitionTime:
                                    type: string
                                    format: date-time
                                  observedGeneration:
                                    type: integer
                                    minimum: -9007199254740991
                                    maximum: 9007199254740991
                                required:
                                  - type
                                  - status
                                  - reason
                                  - message
                                  - lastTransitionTime
                                  - observedGeneration
                            version:
                              description: What every server has come to run. It trails an upgrade.
                              type: string
                            startedVersion:
                              description: The newest version that a server has begun to run. An upgrade can be taken back to it.
                              type: string
                            endOfSupport:
                              description: The day on which Kubernetes' fixes for this minor version end, if it is known.
                              type: string
                              format: date
                            servers:
                              type: object
                              properties:
                                desired:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                ready:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                              required:
                                - desired
                                - ready
                            datastore:
                              type: object
                              properties:
                                members:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                  description: Those that vote.
                                ready:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                sizeBytes:
                                  description: The largest member's file, to within a hundredth of the quota.
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                quotaBytes:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                  description: At this size it refuses writes.
                                volumeSize:
                                  description: What the host has agreed to give each member.
                                  type: string
                                defragmentedAt:
                                  type: string
                                  format: date-time
                              required:
                                - members
                                - ready
                                - quotaBytes
                            certificates:
                              type: object
                              properties:
                                expiresAt:
                                  type: string
                                  format: date-time
                                  description: The first of the control plane's.
                                renewsAt:
                                  type: string
                                  format: date-time
                                caExpiresAt:
                                  type: string
                                  format: date-time
                                  description: The first of the CAs, which are never renewed.
                              required:
                                - expiresAt
                                - renewsAt
                                - caExpiresAt
                            addons:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  phase:
                                    type: string
                                    enum:
                                      - Pending
                                      - Installing
                                      - Upgrading
                                      - Installed
                                      - Removing
                                      - Failed
                                  message:
                                    type: string
                                    description: What it waits for, or why it failed. Values are hidden.
                                  running:
                                    type: boolean
                                    description: Whether all that it installed is ready, which takes a node.
                                  rollout:
                                    description: Identifies the changed definition that it is being upgraded to.
                                    type: string
                                  halted:
                                    description: The upgrade that it waits for, and the id of the cluster whose failure has halted that.
                                    type: object
                                    properties:
                                      rollout:
                                        type: string
                                      by:
                                        type: string
                                    required:
                                      - rollout
                                      - by
                                required:
                                  - name
                                  - phase
                                  - message
                                  - running
                            credentials:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  phase:
                                    type: string
                                    enum:
                                      - Current
                                      - Pending
                                      - Failed
                                    description: Pending while it waits for the cluster's API.
                                  message:
                                    type: string
                                    description: Why it is not Current. Empty when it is.
                                  secret:
                                    description: The Secret on the host, if it exists.
                                    type: object
                                    properties:
                                      namespace:
                                        type: string
                                      name:
                                        type: string
                                    required:
                                      - namespace
                                      - name
                                  kubeconfigId:
                                    description: The token's id among the cluster's kubeconfigs.
                                    type: string
                                  renewsAt:
                                    type: string
                                    format: date-time
                                  expiresAt:
                                    type: string
                                    format: date-time
                                required:
                                  - name
                                  - phase
                                  - message
                            operation:
                              description: The restore, move or rotation of keys under way, or else the last one.
                              type: object
                              properties:
                                id:
                                  type: string
                                type:
                                  type: string
                                  enum:
                                    - Restore
                                    - Move
                                    - Rotation
                                  description: A cluster made with fromBackup begins with a Restore.
                                phase:
                                  type: string
                                  enum:
                                    - Running
                                    - Completed
                                    - Failed
                                message:
                                  type: string
                                  description: What it is doing, why it failed, or what is left for you to do.
                                startedAt:
                                  type: string
                                  format: date-time
                                finishedAt:
                                  type: string
                                  format: date-time
                                backupId:
                                  type: string
                                safetyBackupId:
                                  description: The backup of the data that a restore replaces.
                                  type: string
                                host:
                                  description: Where a move goes.
                                  type: string
                                downtimeSeconds:
                                  description: From stopping the servers until the API answered again.
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                              required:
                                - id
                                - type
                                - phase
                                - message
                                - startedAt
                            keysRotatedAt:
                              description: When the rotation that made the cluster's present keys began.
                              type: string
                              format: date-time
                            lastBackup:
                              type: object
                              properties:
                                id:
                                  type: string
                                completedAt:
                                  type: string
                                  format: date-time
                              required:
                                - id
                                - completedAt
                            nextBackupAt:
                              type: string
                              format: date-time
                            workers:
                              description: Absent if it has never had any.
                              type: object
                              properties:
                                desired:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                ready:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                              required:
                                - desired
                                - ready
                            devices:
                              description: As last seen. Absent if it has never had any.
                              type: object
                              properties:
                                total:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                ready:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                offline:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                  description: Those that have not been Ready for the grace time.
                                offlineSince:
                                  description: When the first of those stopped being Ready.
                                  type: string
                                  format: date-time
                                alarmedAt:
                                  description: When the last of those came to count as offline.
                                  type: string
                                  format: date-time
                              required:
                                - total
                                - ready
                                - offline
                            apiFirstUpAt:
                              description: When its API first answered. Absent if it never has.
                              type: string
                              format: date-time
                            firstReadyAt:
                              description: When it first turned Ready.
                              type: string
                              format: date-time
                          required:
                            - phase
                            - message
                            - observedGeneration
                            - namespace
                            - conditions
                        warnings:
                          description: "Only in the answer to a create or an update, and to their dry runs: what was accepted but is probably a mistake."
                          type: array
                          items:
                            type: object
                            properties:
                              field:
                                type: string
                              message:
                                type: string
                            required:
                              - field
                              - message
                        safetyBackup:
                          description: "Only in the answer to a delete or a restore, and to their dry runs: whether the present data is backed up first."
                          type: object
                          properties:
                            planned:
                              type: boolean
                            message:
                              type: string
                              description: How long it is kept, or why none is taken.
                          required:
                            - planned
                            - message
                      required:
                        - name
                        - owner
                        - host
                        - distribution
                        - version
                        - profile
                        - servers
                        - workers
                        - storage
                        - exposure
                        - network
                        - sleeping
                        - deletionProtection
                        - id
                        - entityRef
                        - createdAt
                        - generation
                        - etag
                        - status
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                  unavailableHosts:
                    type: array
                    items:
                      type: string
                    description: Hosts that cannot be listed now. Their clusters are missing, or shown as last seen.
                required:
                  - items
                  - totalItems
                  - pageInfo
                  - unavailableHosts
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    post:
      operationId: createCluster
      summary: Start to create a cluster. A repeat with the same Idempotency-Key header gives the same cluster.
      parameters:
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: "The cluster's name: a DNS label, unique across hosts. Fixed."
                owner:
                  type: string
                  description: The group or user that owns the cluster.
                description:
                  description: What the cluster is for.
                  type: string
                  maxLength: 1000
                system:
                  description: The catalog system that the cluster is part of.
                  type: string
                labels:
                  description: Labels of the cluster's entity, and for filtering lists.
                  type: object
                  additionalProperties:
                    type: string
                host:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: The host cluster that runs the control plane. Only a move changes it.
                distribution:
                  type: string
                  enum:
                    - k3s
                    - kubernetes
                  description: k3s or upstream Kubernetes. Fixed.
                version:
                  type: string
                  minLength: 1
                  maxLength: 63
                  description: One of the versions on offer. It can go up, by one minor version at a time.
                profile:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: One of the profiles on offer.
                servers:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  enum:
                    - 1
                    - 3
                  description: How many servers and datastore members run. Three outlast the loss of one.
                workers:
                  type: object
                  properties:
                    count:
                      description: How many worker pods run on the host as nodes.
                      type: integer
                      minimum: 0
                      maximum: 1000
                    autoscale:
                      description: Adds a worker for pods that do not fit, and removes idle ones. In place of count.
                      type: object
                      properties:
                        min:
                          type: integer
                          minimum: 0
                          maximum: 1000
                        max:
                          type: integer
                          minimum: 1
                          maximum: 1000
                      required:
                        - min
                        - max
                      additionalProperties: false
                    shared:
                      description: Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.
                      type: boolean
                  additionalProperties: false
                  description: "Where pods run: on workers, which are privileged pods on the host, or on the host's own nodes."
                storage:
                  type: object
                  properties:
                    size:
                      description: The size of each datastore member's volume, such as 2Gi. It can grow.
                      type: string
                    ephemeral:
                      description: Use no volume. The data is lost with its pod. Fixed.
                      type: boolean
                  additionalProperties: false
                  description: Where the datastore keeps its data.
                exposure:
                  description: How the API is reached.
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - LoadBalancer
                        - NodePort
                        - ClusterIP
                      description: The type of the API's Service on the host.
                    hostname:
                      description: A name for the API, for kubeconfigs. You point its DNS record.
                      type: string
                  additionalProperties: false
                addons:
                  description: Software from the catalog to install. What each depends on comes with it.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: One of the add-ons on offer.
                      values:
                        description: Only the Helm values that the add-on opens to users.
                        type: object
                        additionalProperties: {}
                    required:
                      - name
                    additionalProperties: false
                network:
                  description: Address ranges inside the cluster. Fixed.
                  type: object
                  properties:
                    podCidr:
                      type: string
                      description: The range of pod addresses. Each node takes a /24.
                    serviceCidr:
                      type: string
                      description: The range of Service addresses.
                  additionalProperties: false
                access:
                  description: Who else may look inside and get kubeconfigs.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      subject:
                        type: string
                        description: A group or user.
                      role:
                        type: string
                        enum:
                          - admin
                          - edit
                          - view
                      namespaces:
                        description: Required for edit. Without it, view covers all.
                        minItems: 1
                        maxItems: 20
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    required:
                      - subject
                      - role
                    additionalProperties: false
                credentials:
                  description: Secrets on the host that let Argo CD or Flux use the cluster. Their tokens are renewed.
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: The last part of the Secret's name.
                      role:
                        type: string
                        enum:
                          - admin
                          - edit
                          - view
                      format:
                        type: string
                        enum:
                          - argocd
                          - kubeconfig
                        description: argocd is a cluster Secret of Argo CD. kubeconfig puts a kubeconfig under the key value, where Flux reads it.
                      namespaces:
                        description: In the cluster. Required for edit. Without it, view covers all.
                        minItems: 1
                        maxItems: 20
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      hostNamespace:
                        description: Where the Secret is kept. Required if the host opens several namespaces to the owner for this format.
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    required:
                      - name
                      - role
                      - format
                    additionalProperties: false
                sleeping:
                  type: boolean
                  description: While true, no pod runs. The data and the address are kept.
                expiresAt:
                  description: When the cluster is deleted, with all its data.
                  type: string
                  format: date-time
                backup:
                  description: When backups are taken, and how many are kept.
                  type: object
                  properties:
                    schedule:
                      description: "When to back up: five cron fields such as 0 3 * * *, a name such as @weekly, or never. It is in UTC, unless it begins like CRON_TZ=Europe/Oslo. Daily unless given."
                      type: string
                      maxLength: 100
                    keep:
                      description: "How many scheduled backups to keep, and as many from upgrades and from moves: 7 unless given."
                      type: integer
                      minimum: 1
                      maximum: 100
                    beforeUpgrade:
                      description: "Whether an upgrade waits for a backup: true unless given."
                      type: boolean
                  additionalProperties: false
                fromBackup:
                  description: Starts the cluster with a backup's data. Fields that are left out come from the backup. Fixed.
                  type: object
                  properties:
                    id:
                      type: string
                      pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                      description: The backup to start from.
                    keepIdentity:
                      description: True brings back the lost cluster itself, with its id, CAs and devices. Otherwise it is a clone.
                      type: boolean
                    sourceIsGone:
                      description: An admin's word that the lost cluster does not run on a host that cannot be listed.
                      type: boolean
                  required:
                    - id
                  additionalProperties: false
                deletionProtection:
                  type: boolean
                  description: While true, the cluster cannot be deleted.
                ttl:
                  description: Sets expiresAt to this long from now, such as 8h.
                  type: string
              required:
                - name
                - owner
              additionalProperties: false
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}:
    get:
      operationId: getCluster
      summary: Read a cluster.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    put:
      operationId: putCluster
      summary: Create a cluster, or update the one that has this name and owner. A field that is left out keeps its value. If-Match with a stale ETag answers 412.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: "The cluster's name: a DNS label, unique across hosts. Fixed."
                owner:
                  type: string
                  description: The group or user that owns the cluster.
                description:
                  description: What the cluster is for.
                  type: string
                  maxLength: 1000
                system:
                  description: The catalog system that the cluster is part of.
                  type: string
                labels:
                  description: Labels of the cluster's entity, and for filtering lists.
                  type: object
                  additionalProperties:
                    type: string
                host:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: The host cluster that runs the control plane. Only a move changes it.
                distribution:
                  type: string
                  enum:
                    - k3s
                    - kubernetes
                  description: k3s or upstream Kubernetes. Fixed.
                version:
                  type: string
                  minLength: 1
                  maxLength: 63
                  description: One of the versions on offer. It can go up, by one minor version at a time.
                profile:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: One of the profiles on offer.
                servers:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  enum:
                    - 1
                    - 3
                  description: How many servers and datastore members run. Three outlast the loss of one.
                workers:
                  type: object
                  properties:
                    count:
                      description: How many worker pods run on the host as nodes.
                      type: integer
                      minimum: 0
                      maximum: 1000
                    autoscale:
                      description: Adds a worker for pods that do not fit, and removes idle ones. In place of count.
                      type: object
                      properties:
                        min:
                          type: integer
                          minimum: 0
                          maximum: 1000
                        max:
                          type: integer
                          minimum: 1
                          maximum: 1000
                      required:
                        - min
                        - max
                      additionalProperties: false
                    shared:
                      description: Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.
                      type: boolean
                  additionalProperties: false
                  description: "Where pods run: on workers, which are privileged pods on the host, or on the host's own nodes."
                storage:
                  type: object
                  properties:
                    size:
                      description: The size of each datastore member's volume, such as 2Gi. It can grow.
                      type: string
                    ephemeral:
                      description: Use no volume. The data is lost with its pod. Fixed.
                      type: boolean
                  additionalProperties: false
                  description: Where the datastore keeps its data.
                exposure:
                  description: How the API is reached.
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - LoadBalancer
                        - NodePort
                        - ClusterIP
                      description: The type of the API's Service on the host.
                    hostname:
                      description: A name for the API, for kubeconfigs. You point its DNS record.
                      type: string
                  additionalProperties: false
                addons:
                  description: Software from the catalog to install. What each depends on comes with it.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: One of the add-ons on offer.
                      values:
                        description: Only the Helm values that the add-on opens to users.
                        type: object
                        additionalProperties: {}
                    required:
                      - name
                    additionalProperties: false
                network:
                  description: Address ranges inside the cluster. Fixed.
                  type: object
                  properties:
                    podCidr:
                      type: string
                      description: The range of pod addresses. Each node takes a /24.
                    serviceCidr:
                      type: string
                      description: The range of Service addresses.
                  additionalProperties: false
                access:
                  description: Who else may look inside and get kubeconfigs.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      subject:
                        type: string
                        description: A group or user.
                      role:
                        type: string
                        enum:
                          - admin
                          - edit
                          - view
                      namespaces:
                        description: Required for edit. Without it, view covers all.
                        minItems: 1
                        maxItems: 20
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    required:
                      - subject
                      - role
                    additionalProperties: false
                credentials:
                  description: Secrets on the host that let Argo CD or Flux use the cluster. Their tokens are renewed.
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: The last part of the Secret's name.
                      role:
                        type: string
                        enum:
                          - admin
                          - edit
                          - view
                      format:
                        type: string
                        enum:
                          - argocd
                          - kubeconfig
                        description: argocd is a cluster Secret of Argo CD. kubeconfig puts a kubeconfig under the key value, where Flux reads it.
                      namespaces:
                        description: In the cluster. Required for edit. Without it, view covers all.
                        minItems: 1
                        maxItems: 20
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      hostNamespace:
                        description: Where the Secret is kept. Required if the host opens several namespaces to the owner for this format.
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    required:
                      - name
                      - role
                      - format
                    additionalProperties: false
                sleeping:
                  type: boolean
                  description: While true, no pod runs. The data and the address are kept.
                expiresAt:
                  description: When the cluster is deleted, with all its data.
                  type: string
                  format: date-time
                backup:
                  description: When backups are taken, and how many are kept.
                  type: object
                  properties:
                    schedule:
                      description: "When to back up: five cron fields such as 0 3 * * *, a name such as @weekly, or never. It is in UTC, unless it begins like CRON_TZ=Europe/Oslo. Daily unless given."
                      type: string
                      maxLength: 100
                    keep:
                      description: "How many scheduled backups to keep, and as many from upgrades and from moves: 7 unless given."
                      type: integer
                      minimum: 1
                      maximum: 100
                    beforeUpgrade:
                      description: "Whether an upgrade waits for a backup: true unless given."
                      type: boolean
                  additionalProperties: false
                fromBackup:
                  description: Starts the cluster with a backup's data. Fields that are left out come from the backup. Fixed.
                  type: object
                  properties:
                    id:
                      type: string
                      pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                      description: The backup to start from.
                    keepIdentity:
                      description: True brings back the lost cluster itself, with its id, CAs and devices. Otherwise it is a clone.
                      type: boolean
                    sourceIsGone:
                      description: An admin's word that the lost cluster does not run on a host that cannot be listed.
                      type: boolean
                  required:
                    - id
                  additionalProperties: false
                deletionProtection:
                  type: boolean
                  description: While true, the cluster cannot be deleted.
                ttl:
                  description: Sets expiresAt to this long from now, such as 8h.
                  type: string
              required:
                - owner
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Cluster"
                  - type: object
                    properties:
                      created:
                        type: boolean
                        description: False if the cluster existed.
                    required:
                      - created
        "202":
          description: There was no such cluster, and its creation has begun.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Cluster"
                  - type: object
                    properties:
                      created:
                        type: boolean
                        description: False if the cluster existed.
                    required:
                      - created
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    patch:
      operationId: updateCluster
      summary: Change a cluster with a JSON merge patch, in which null resets a field. If-Match with a stale ETag answers 412.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: "The cluster's name: a DNS label, unique across hosts. Fixed."
                owner:
                  type: string
                  description: The group or user that owns the cluster.
                description:
                  description: What the cluster is for.
                  type: string
                  maxLength: 1000
                system:
                  description: The catalog system that the cluster is part of.
                  type: string
                labels:
                  description: Labels of the cluster's entity, and for filtering lists.
                  type: object
                  additionalProperties:
                    type: string
                host:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: The host cluster that runs the control plane. Only a move changes it.
                distribution:
                  type: string
                  enum:
                    - k3s
                    - kubernetes
                  description: k3s or upstream Kubernetes. Fixed.
                version:
                  type: string
                  minLength: 1
                  maxLength: 63
                  description: One of the versions on offer. It can go up, by one minor version at a time.
                profile:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: One of the profiles on offer.
                servers:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  enum:
                    - 1
                    - 3
                  description: How many servers and datastore members run. Three outlast the loss of one.
                workers:
                  type: object
                  properties:
                    count:
                      description: How many worker pods run on the host as nodes.
                      type: integer
                      minimum: 0
                      maximum: 1000
                    autoscale:
                      description: Adds a worker for pods that do not fit, and removes idle ones. In place of count.
                      type: object
                      properties:
                        min:
                          type: integer
                          minimum: 0
                          maximum: 1000
                        max:
                          type: integer
                          minimum: 1
                          maximum: 1000
                      required:
                        - min
                        - max
                      additionalProperties: false
                    shared:
                      description: Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.
                      type: boolean
                  additionalProperties: false
                  description: "Where pods run: on workers, which are privileged pods on the host, or on the host's own nodes."
                storage:
                  type: object
                  properties:
                    size:
                      description: The size of each datastore member's volume, such as 2Gi. It can grow.
                      type: string
                    ephemeral:
                      description: Use no volume. The data is lost with its pod. Fixed.
                      type: boolean
                  additionalProperties: false
                  description: Where the datastore keeps its data.
                exposure:
                  description: How the API is reached.
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - LoadBalancer
                        - NodePort
                        - ClusterIP
                      description: The type of the API's Service on the host.
                    hostname:
                      description: A name for the API, for kubeconfigs. You point its DNS record.
                      type: string
                  additionalProperties: false
                addons:
                  description: Software from the catalog to install. What each depends on comes with it.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: One of the add-ons on offer.
                      values:
                        description: Only the Helm values that the add-on opens to users.
                        type: object
                        additionalProperties: {}
                    required:
                      - name
                    additionalProperties: false
                network:
                  description: Address ranges inside the cluster. Fixed.
                  type: object
                  properties:
                    podCidr:
                      type: string
                      description: The range of pod addresses. Each node takes a /24.
                    serviceCidr:
                      type: string
                      description: The range of Service addresses.
                  additionalProperties: false
                access:
                  description: Who else may look inside and get kubeconfigs.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      subject:
                        type: string
                        description: A group or user.
                      role:
                        type: string
                        enum:
                          - admin
                          - edit
                          - view
                      namespaces:
                        description: Required for edit. Without it, view covers all.
                        minItems: 1
                        maxItems: 20
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    required:
                      - subject
                      - role
                    additionalProperties: false
                credentials:
                  description: Secrets on the host that let Argo CD or Flux use the cluster. Their tokens are renewed.
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: The last part of the Secret's name.
                      role:
                        type: string
                        enum:
                          - admin
                          - edit
                          - view
                      format:
                        type: string
                        enum:
                          - argocd
                          - kubeconfig
                        description: argocd is a cluster Secret of Argo CD. kubeconfig puts a kubeconfig under the key value, where Flux reads it.
                      namespaces:
                        description: In the cluster. Required for edit. Without it, view covers all.
                        minItems: 1
                        maxItems: 20
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      hostNamespace:
                        description: Where the Secret is kept. Required if the host opens several namespaces to the owner for this format.
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    required:
                      - name
                      - role
                      - format
                    additionalProperties: false
                sleeping:
                  type: boolean
                  description: While true, no pod runs. The data and the address are kept.
                expiresAt:
                  description: When the cluster is deleted, with all its data.
                  type: string
                  format: date-time
                backup:
                  description: When backups are taken, and how many are kept.
                  type: object
                  properties:
                    schedule:
                      description: "When to back up: five cron fields such as 0 3 * * *, a name such as @weekly, or never. It is in UTC, unless it begins like CRON_TZ=Europe/Oslo. Daily unless given."
                      type: string
                      maxLength: 100
                    keep:
                      description: "How many scheduled backups to keep, and as many from upgrades and from moves: 7 unless given."
                      type: integer
                      minimum: 1
                      maximum: 100
                    beforeUpgrade:
                      description: "Whether an upgrade waits for a backup: true unless given."
                      type: boolean
                  additionalProperties: false
                fromBackup:
                  description: Starts the cluster with a backup's data. Fields that are left out come from the backup. Fixed.
                  type: object
                  properties:
                    id:
                      type: string
                      pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                      description: The backup to start from.
                    keepIdentity:
                      description: True brings back the lost cluster itself, with its id, CAs and devices. Otherwise it is a clone.
                      type: boolean
                    sourceIsGone:
                      description: An admin's word that the lost cluster does not run on a host that cannot be listed.
                      type: boolean
                  required:
                    - id
                  additionalProperties: false
                deletionProtection:
                  type: boolean
                  description: While true, the cluster cannot be deleted.
                ttl:
                  description: Sets expiresAt to this long from now, such as 8h.
                  type: string
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: deleteCluster
      summary: Start to delete a cluster. It answers 404 once all of it is gone.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
        - name: id
          in: query
          schema:
            description: Delete only the cluster with this id.
            type: string
        - name: skipBackup
          in: query
          schema:
            description: '"true" takes no last backup, also of a cluster whose deletion waits for one.'
            type: string
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/permissions:
    get:
      operationId: getPermissions
      summary: What the caller may do with a cluster.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  inspect:
                    type: boolean
                  update:
                    type: boolean
                  delete:
                    type: boolean
                  join:
                    type: boolean
                  deploy:
                    type: boolean
                  backup:
                    type: boolean
                  restore:
                    type: boolean
                  move:
                    type: boolean
                  rotate:
                    type: boolean
                  listBackups:
                    type: boolean
                  deleteBackup:
                    type: boolean
                  clone:
                    type: boolean
                  namespaces:
                    description: The only ones that it may look into. Absent for all.
                    type: array
                    items:
                      type: string
                  kubeconfigs:
                    type: array
                    items:
                      type: object
                      properties:
                        role:
                          type: string
                          enum:
                            - admin
                            - edit
                            - view
                        namespaces:
                          description: The only ones on offer. Absent for any.
                          type: array
                          items:
                            type: string
                      required:
                        - role
                    description: The roles that it may get, strongest first.
                  oidc:
                    type: boolean
                    description: Whether it may get the kubeconfig that holds no secret.
                required:
                  - inspect
                  - update
                  - delete
                  - join
                  - deploy
                  - backup
                  - restore
                  - move
                  - rotate
                  - listBackups
                  - deleteBackup
                  - clone
                  - kubeconfigs
                  - oidc
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/nodes:
    get:
      operationId: listNodes
      summary: List a cluster's nodes.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        createdAt:
                          type: string
                          format: date-time
                        status:
                          type: string
                          description: As kubectl prints it, such as Ready or NotReady,SchedulingDisabled.
                        ready:
                          type: boolean
                        type:
                          type: string
                          enum:
                            - worker
                            - device
                            - shared
                          description: A pod on the host, a machine that joined, or the one node that stands for the host's own.
                        roles:
                          type: array
                          items:
                            type: string
                        version:
                          type: string
                          description: The kubelet's version.
                        lag:
                          description: How far the kubelet's version is behind that of the servers, if at all. Kubernetes supports three minor versions.
                          type: string
                          enum:
                            - patch
                            - minor
                            - unsupported
                        upgrade:
                          description: A device's last upgrade.
                          type: object
                          properties:
                            id:
                              type: string
                            phase:
                              type: string
                              enum:
                                - Waiting
                                - Downloading
                                - Draining
                                - Installing
                                - Finishing
                                - Succeeded
                                - Failed
                                - Cancelled
                              description: The last three are final.
                            message:
                              type: string
                              description: What is happening, or why it has ended.
                            from:
                              type: string
                              description: The device's version.
                            to:
                              type: string
                              description: The cluster's version.
                            via:
                              description: The version being installed, if a minor version lies between.
                              type: string
                            requestedBy:
                              type: string
                            requestedAt:
                              type: string
                              format: date-time
                            since:
                              type: string
                              format: date-time
                              description: When the phase began.
                          required:
                            - id
                            - phase
                            - message
                            - from
                            - to
                            - requestedBy
                            - requestedAt
                            - since
                        internalIp:
                          type: string
                        osImage:
                          type: string
                        architecture:
                          type: string
                        cpu:
                          description: Its capacity, in cores.
                          type: number
                        memory:
                          description: Its capacity, in bytes.
                          type: number
                        maxPods:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        lastSeenAt:
                          description: When its kubelet last reported.
                          type: string
                      required:
                        - name
                        - createdAt
                        - status
                        - ready
                        - type
                        - roles
                        - version
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/pods:
    get:
      operationId: listPods
      summary: List a cluster's pods.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: namespace
          in: query
          schema:
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        - name: node
          in: query
          schema:
            type: string
            maxLength: 253
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        createdAt:
                          type: string
                          format: date-time
                        namespace:
                          type: string
                        status:
                          type: string
                          description: As kubectl prints it, such as Running or Init:CrashLoopBackOff.
                        ready:
                          type: string
                          description: As kubectl prints it, such as 1/2.
                        restarts:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        restarting:
                          description: True if the pod has restarts, is not ready and has not finished, as in every stage of a crash loop.
                          type: boolean
                        node:
                          type: string
                        ip:
                          type: string
                      required:
                        - name
                        - createdAt
                        - namespace
                        - status
                        - ready
                        - restarts
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/services:
    get:
      operationId: listServices
      summary: List a cluster's Services.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: namespace
          in: query
          schema:
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        createdAt:
                          type: string
                          format: date-time
                        namespace:
                          type: string
                        type:
                          type: string
                        clusterIp:
                          description: '"None" for a headless Service.'
                          type: string
                        externalAddresses:
                          type: array
                          items:
                            type: string
                        endpoints:
                          description: Absent for an ExternalName, or if they cannot be read.
                          type: object
                          properties:
                            ready:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            total:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                          required:
                            - ready
                            - total
                        ports:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              protocol:
                                type: string
                              port:
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                              targetPort:
                                anyOf:
                                  - type: integer
                                    minimum: -9007199254740991
                                    maximum: 9007199254740991
                                  - type: string
                              nodePort:
                                type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                            required:
                              - protocol
                              - port
                      required:
                        - name
                        - createdAt
                        - namespace
                        - type
                        - externalAddresses
                        - ports
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/events:
    get:
      operationId: listEvents
      summary: List the changes made to a cluster and the Events inside it, newest first.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: namespace
          in: query
          schema:
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        - name: source
          in: query
          schema:
            type: string
            enum:
              - change
              - tenant
            description: A change made through this API, or an Event inside the cluster.
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        source:
                          type: string
                          enum:
                            - change
                            - tenant
                          description: A change made through this API, or an Event inside the cluster.
                        type:
                          type: string
                          description: Normal or Warning.
                        reason:
                          type: string
                        message:
                          type: string
                        object:
                          type: string
                          description: What it is about, such as Pod/web-1.
                        namespace:
                          description: Absent for a change.
                          type: string
                        actor:
                          description: Who made the change.
                          type: string
                        count:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        lastSeenAt:
                          type: string
                          format: date-time
                      required:
                        - name
                        - source
                        - type
                        - reason
                        - message
                        - object
                        - count
                        - lastSeenAt
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                  tenantUnavailable:
                    description: Why the cluster's own Events are missing, if they are.
                    type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /fleet:
    get:
      operationId: getFleet
      summary: The totals by phase, and the health of each host.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  totalClusters:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  phases:
                    type: object
                    additionalProperties:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    description: How many are in each phase that any is in.
                  versions:
                    type: object
                    additionalProperties:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    description: How many run each version that any runs.
                  withOfflineDevices:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: How many have a device that is offline.
                  mayCheckHosts:
                    type: boolean
                    description: Whether the caller may read hosts' checks.
                  mayOffboard:
                    type: boolean
                    description: Whether the caller may list and revoke others' credentials in all clusters.
                  hosts:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        available:
                          type: boolean
                          description: Whether it can be listed now.
                        message:
                          type: string
                          description: Why not. Empty if it can.
                        clusters:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - name
                        - available
                        - message
                        - clusters
                required:
                  - totalClusters
                  - phases
                  - versions
                  - withOfflineDevices
                  - mayCheckHosts
                  - mayOffboard
                  - hosts
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/capacity:
    get:
      operationId: getCapacity
      summary: What a cluster's nodes offer, and what the pods on them ask for.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  cpu:
                    type: object
                    properties:
                      allocatable:
                        type: number
                      requested:
                        type: number
                    required:
                      - allocatable
                      - requested
                    description: In cores.
                  memory:
                    type: object
                    properties:
                      allocatable:
                        type: number
                      requested:
                        type: number
                    required:
                      - allocatable
                      - requested
                    description: In bytes.
                  pods:
                    type: object
                    properties:
                      allocatable:
                        type: number
                      requested:
                        type: number
                    required:
                      - allocatable
                      - requested
                required:
                  - cpu
                  - memory
                  - pods
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/nodes/{node}:
    get:
      operationId: getNode
      summary: Read a node, with its conditions, addresses, labels and taints.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: node
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  createdAt:
                    type: string
                    format: date-time
                  status:
                    type: string
                    description: As kubectl prints it, such as Ready or NotReady,SchedulingDisabled.
                  ready:
                    type: boolean
                  type:
                    type: string
                    enum:
                      - worker
                      - device
                      - shared
                    description: A pod on the host, a machine that joined, or the one node that stands for the host's own.
                  roles:
                    type: array
                    items:
                      type: string
                  version:
                    type: string
                    description: The kubelet's version.
                  lag:
                    description: How far the kubelet's version is behind that of the servers, if at all. Kubernetes supports three minor versions.
                    type: string
                    enum:
                      - patch
                      - minor
                      - unsupported
                  upgrade:
                    description: A device's last upgrade.
                    type: object
                    properties:
                      id:
                        type: string
                      phase:
                        type: string
                        enum:
                          - Waiting
                          - Downloading
                          - Draining
                          - Installing
                          - Finishing
                          - Succeeded
                          - Failed
                          - Cancelled
                        description: The last three are final.
                      message:
                        type: string
                        description: What is happening, or why it has ended.
                      from:
                        type: string
                        description: The device's version.
                      to:
                        type: string
                        description: The cluster's version.
                      via:
                        description: The version being installed, if a minor version lies between.
                        type: string
                      requestedBy:
                        type: string
                      requestedAt:
                        type: string
                        format: date-time
                      since:
                        type: string
                        format: date-time
                        description: When the phase began.
                    required:
                      - id
                      - phase
                      - message
                      - from
                      - to
                      - requestedBy
                      - requestedAt
                      - since
                  internalIp:
                    type: string
                  osImage:
                    type: string
                  architecture:
                    type: string
                  cpu:
                    description: Its capacity, in cores.
                    type: number
                  memory:
                    description: Its capacity, in bytes.
                    type: number
                  maxPods:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  lastSeenAt:
                    description: When its kubelet last reported.
                    type: string
                  conditions:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                        status:
                          type: string
                        reason:
                          type: string
                        message:
                          type: string
                        since:
                          type: string
                      required:
                        - type
                        - status
                  addresses:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                        address:
                          type: string
                      required:
                        - type
                        - address
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                  taints:
                    type: array
                    items:
                      type: string
                    description: As kubectl prints them.
                  system:
                    type: object
                    properties:
                      operatingSystem:
                        type: string
                      kernelVersion:
                        type: string
                      containerRuntime:
                        type: string
                required:
                  - name
                  - createdAt
                  - status
                  - ready
                  - type
                  - roles
                  - version
                  - conditions
                  - addresses
                  - labels
                  - taints
                  - system
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: retireNode
      summary: Cordon a device, evict its pods, remove it and revoke its certificate.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: node
          in: path
          required: true
          schema:
            type: string
        - name: timeout
          in: query
          schema:
            description: "How long pods get to leave: 20s unless given. The call can be repeated."
            type: string
        - name: force
          in: query
          schema:
            description: '"true" removes the node even if a disruption budget still holds pods on it.'
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pending:
                    type: boolean
                    description: The cluster is asleep or does not answer, and revokes it when it returns. The status is then 202.
                  name:
                    type: string
                  revokedTokens:
                    type: array
                    items:
                      type: string
                    description: The ids of the join tokens that the device may have held.
                  abandonedPods:
                    type: array
                    items:
                      type: string
                    description: Pods that had not stopped when the node was removed, as namespace/name.
                required:
                  - pending
                  - name
                  - revokedTokens
                  - abandonedPods
        "202":
          description: It is carried out when the cluster returns.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pending:
                    type: boolean
                    description: The cluster is asleep or does not answer, and revokes it when it returns. The status is then 202.
                  name:
                    type: string
                  revokedTokens:
                    type: array
                    items:
                      type: string
                    description: The ids of the join tokens that the device may have held.
                  abandonedPods:
                    type: array
                    items:
                      type: string
                    description: Pods that had not stopped when the node was removed, as namespace/name.
                required:
                  - pending
                  - name
                  - revokedTokens
                  - abandonedPods
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/pods/{namespace}/{pod}:
    get:
      operationId: getPod
      summary: Read a pod, with its containers, conditions and Events.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: namespace
          in: path
          required: true
          schema:
            type: string
        - name: pod
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  createdAt:
                    type: string
                    format: date-time
                  namespace:
                    type: string
                  status:
                    type: string
                    description: As kubectl prints it, such as Running or Init:CrashLoopBackOff.
                  ready:
                    type: string
                    description: As kubectl prints it, such as 1/2.
                  restarts:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  restarting:
                    description: True if the pod has restarts, is not ready and has not finished, as in every stage of a crash loop.
                    type: boolean
                  node:
                    type: string
                  ip:
                    type: string
                  containers:
                    type: array
                    items:
                      type: object
                      properties:
                        state:
                          type: string
                          enum:
                            - Waiting
                            - Running
                            - Terminated
                        reason:
                          type: string
                        message:
                          type: string
                        exitCode:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        since:
                          type: string
                        name:
                          type: string
                        type:
                          type: string
                          enum:
                            - init
                            - main
                            - ephemeral
                        image:
                          type: string
                        ready:
                          type: boolean
                        restarts:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        previous:
                          description: The container's previous run, whose log can be read too.
                          type: object
                          properties:
                            state:
                              type: string
                              enum:
                                - Waiting
                                - Running
                                - Terminated
                            reason:
                              type: string
                            message:
                              type: string
                            exitCode:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            since:
                              type: string
                          required:
                            - state
                      required:
                        - state
                        - name
                        - type
                        - image
                        - ready
                        - restarts
                  defaultContainer:
                    description: The container whose log kubectl shows when none is named.
                    type: string
                  conditions:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                        status:
                          type: string
                        reason:
                          type: string
                        message:
                          type: string
                        since:
                          type: string
                      required:
                        - type
                        - status
                  events:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        source:
                          type: string
                          enum:
                            - change
                            - tenant
                          description: A change made through this API, or an Event inside the cluster.
                        type:
                          type: string
                          description: Normal or Warning.
                        reason:
                          type: string
                        message:
                          type: string
                        object:
                          type: string
                          description: What it is about, such as Pod/web-1.
                        namespace:
                          description: Absent for a change.
                          type: string
                        actor:
                          description: Who made the change.
                          type: string
                        count:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        lastSeenAt:
                          type: string
                          format: date-time
                      required:
                        - name
                        - source
                        - type
                        - reason
                        - message
                        - object
                        - count
                        - lastSeenAt
                    description: The newest 50, newest first.
                required:
                  - name
                  - createdAt
                  - namespace
                  - status
                  - ready
                  - restarts
                  - containers
                  - conditions
                  - events
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/pods/{namespace}/{pod}/logs:
    get:
      operationId: readLog
      summary: Read a container's log, or follow it for up to ten minutes.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: namespace
          in: path
          required: true
          schema:
            type: string
        - name: pod
          in: path
          required: true
          schema:
            type: string
        - name: container
          in: query
          schema:
            description: The pod's default or first container unless given.
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        - name: tailLines
          in: query
          schema:
            description: "Lines from the end: 1,000 unless given."
            type: integer
            minimum: 0
            maximum: 100000
        - name: previous
          in: query
          schema:
            description: Read the previous run.
            type: string
        - name: follow
          in: query
          schema:
            description: Keep sending new lines.
            type: string
        - name: timestamps
          in: query
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            text/plain:
              schema:
                type: string
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /nodes:
    get:
      operationId: listFleetNodes
      summary: List the nodes of all clusters, as the controller last saw them.
      parameters:
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: ready
          in: query
          schema:
            description: Whether the node is Ready.
            type: string
        - name: offline
          in: query
          schema:
            description: Whether the node is a device that counts as offline.
            type: string
        - name: lag
          in: query
          schema:
            description: How far the kubelet is behind its cluster's servers.
            type: string
            enum:
              - any
              - patch
              - minor
              - unsupported
              - none
        - name: type
          in: query
          schema:
            type: string
            enum:
              - worker
              - device
              - shared
            description: A pod on the host, a machine that joined, or the one node that stands for the host's own.
        - name: cluster
          in: query
          schema:
            description: The cluster's name.
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        - name: labelSelector
          in: query
          schema:
            description: "Selects by the node's labels, as in kubectl: role=till,!spare"
            type: string
            maxLength: 1024
        - name: clusterSelector
          in: query
          schema:
            description: Selects by the cluster's labels.
            type: string
            maxLength: 1024
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        createdAt:
                          type: string
                          format: date-time
                        ready:
                          type: boolean
                        type:
                          type: string
                          enum:
                            - worker
                            - device
                            - shared
                          description: A pod on the host, a machine that joined, or the one node that stands for the host's own.
                        version:
                          type: string
                          description: The kubelet's version.
                        lag:
                          description: How far the kubelet's version is behind that of the servers, if at all. Kubernetes supports three minor versions.
                          type: string
                          enum:
                            - patch
                            - minor
                            - unsupported
                        internalIp:
                          type: string
                        cluster:
                          type: string
                        entityRef:
                          type: string
                          description: The cluster's entity in the catalog.
                        offline:
                          type: boolean
                          description: Whether it is a device that has not been Ready for the grace time, and has not been back for long.
                        missing:
                          description: Whether a rotation or a restore has taken its Node. It is down until it enrols again, or is retired with `force`.
                          type: boolean
                        downSince:
                          description: When it stopped being Ready, while it is not Ready or is offline. A brief return does not count.
                          type: string
                          format: date-time
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        labelsTruncated:
                          description: Whether it has more labels than are kept.
                          type: boolean
                        stale:
                          description: Whether this is the last known state, since the cluster is asleep or out of reach.
                          type: boolean
                        observedAt:
                          description: When a stale state was last known to be true.
                          type: string
                          format: date-time
                      required:
                        - name
                        - createdAt
                        - ready
                        - type
                        - version
                        - cluster
                        - entityRef
                        - offline
                        - labels
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                  unavailableHosts:
                    type: array
                    items:
                      type: string
                    description: Hosts that cannot be listed now. Their clusters are missing, or shown as last seen.
                  truncatedClusters:
                    type: array
                    items:
                      type: string
                    description: Clusters that have more nodes than are listed.
                  unknownClusters:
                    type: array
                    items:
                      type: string
                    description: Clusters that have run, but whose nodes have not been seen.
                required:
                  - items
                  - totalItems
                  - pageInfo
                  - unavailableHosts
                  - truncatedClusters
                  - unknownClusters
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /node-counts:
    get:
      operationId: countNodes
      summary: How many nodes some clusters have, and how many are ready.
      parameters:
        - name: clusters
          in: query
          schema:
            type: string
            maxLength: 6400
            description: Up to 100 names, joined by commas.
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  clusters:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        ready:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        total:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        truncated:
                          description: Whether it has more nodes than are counted.
                          type: boolean
                        stale:
                          description: Whether this is the last known state, since the cluster is asleep or out of reach.
                          type: boolean
                        observedAt:
                          description: When a stale state was last known to be true.
                          type: string
                          format: date-time
                      required:
                        - ready
                        - total
                    description: Leaves out those whose nodes the caller may not see, and those whose nodes have never been seen.
                required:
                  - clusters
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/urls:
    get:
      operationId: listUrls
      summary: List the URLs at which the host serves a cluster's Ingresses.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        namespace:
                          type: string
                          description: The Ingress's namespace.
                        name:
                          type: string
                          description: The Ingress's name.
                        url:
                          type: string
                          description: Where the host's gateway serves it.
                      required:
                        - namespace
                        - name
                        - url
                    description: The first 200, by namespace and name.
                required:
                  - items
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /urls:
    get:
      operationId: listFleetUrls
      summary: List the first URLs of each cluster that you may look inside.
      parameters: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        namespace:
                          type: string
                          description: The Ingress's namespace.
                        name:
                          type: string
                          description: The Ingress's name.
                        url:
                          type: string
                          description: Where the host's gateway serves it.
                        cluster:
                          type: string
                      required:
                        - namespace
                        - name
                        - url
                        - cluster
                    description: The first 10 of each cluster.
                required:
                  - items
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /hosts/{host}/checks:
    get:
      operationId: checkHost
      summary: What a host lacks for one more cluster, and what to do. For admins.
      parameters:
        - name: host
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        status:
                          type: string
                          enum:
                            - Pass
                            - Warn
                            - Fail
                          description: With a Fail, a cluster with the defaults cannot be made, or for a check named shared… one with shared nodes.
                        message:
                          type: string
                          description: What was found, and what to do about it.
                      required:
                        - name
                        - status
                        - message
                required:
                  - items
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /credentials:
    get:
      operationId: listCredentials
      summary: List one user's or service's kubeconfigs and join tokens in all clusters. For admins.
      parameters:
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: subject
          in: query
          schema:
            type: string
            minLength: 1
            maxLength: 300
            description: A user, as user:default/ada or ada, the subject of a service's token, or namespace:argocd for the credentials that are kept in that namespace of a host.
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        cluster:
                          type: string
                        kind:
                          type: string
                          enum:
                            - Kubeconfig
                            - JoinToken
                        id:
                          type: string
                        issuedTo:
                          type: string
                        role:
                          description: A kubeconfig's.
                          type: string
                          enum:
                            - admin
                            - edit
                            - view
                        namespaces:
                          description: Absent for all.
                          type: array
                          items:
                            type: string
                        createdAt:
                          type: string
                          format: date-time
                        expiresAt:
                          type: string
                          format: date-time
                      required:
                        - cluster
                        - kind
                        - id
                        - issuedTo
                        - createdAt
                        - expiresAt
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                  unreachedClusters:
                    type: array
                    items:
                      type: string
                    description: Clusters that are asleep or do not answer, and may hold more.
                  unavailableHosts:
                    type: array
                    items:
                      type: string
                    description: Hosts that cannot be used now. Call again once they can.
                required:
                  - items
                  - totalItems
                  - pageInfo
                  - unreachedClusters
                  - unavailableHosts
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: revokeCredentials
      summary: Revoke one user's or service's kubeconfigs and join tokens in all clusters. For admins.
      parameters:
        - name: subject
          in: query
          schema:
            type: string
            minLength: 1
            maxLength: 300
            description: A user, as user:default/ada or ada, the subject of a service's token, or namespace:argocd for the credentials that are kept in that namespace of a host.
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  revoked:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: How many have been revoked now.
                  pendingClusters:
                    type: array
                    items:
                      type: string
                    description: Clusters that are asleep or do not answer. Each revokes the rest when it returns.
                  stillNamedIn:
                    type: array
                    items:
                      type: string
                    description: Clusters whose owner, access list or credentials name the subject itself, which can therefore get new credentials.
                  unavailableHosts:
                    type: array
                    items:
                      type: string
                    description: Hosts that cannot be used now. Call again once they can.
                required:
                  - revoked
                  - pendingClusters
                  - stillNamedIn
                  - unavailableHosts
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/kubeconfigs:
    post:
      operationId: createKubeconfig
      summary: Issue a personal kubeconfig that expires.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                role:
                  description: What the holder may do. The strongest that the caller may get, unless given.
                  type: string
                  enum:
                    - admin
                    - edit
                    - view
                namespaces:
                  description: Where it may do so. Those of the caller's access entries, unless given.
                  minItems: 1
                  maxItems: 20
                  type: array
                  items:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                ttl:
                  description: "How long it works: from 10m to the configured maximum."
                  type: string
              additionalProperties: false
      responses:
        "201":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  issuedTo:
                    type: string
                    description: A user's reference, a service's subject, or namespace:NAME for an entry of the cluster's credentials.
                  role:
                    type: string
                    enum:
                      - admin
                      - edit
                      - view
                  namespaces:
                    description: Absent for all.
                    type: array
                    items:
                      type: string
                  createdAt:
                    type: string
                    format: date-time
                  expiresAt:
                    type: string
                    format: date-time
                  kubeconfig:
                    type: string
                    description: The file, as YAML text. It is not stored, so it is given only once.
                required:
                  - id
                  - issuedTo
                  - role
                  - createdAt
                  - expiresAt
                  - kubeconfig
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    get:
      operationId: listKubeconfigs
      summary: "List the kubeconfigs that work: the caller's own, or all if it may change the cluster."
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        issuedTo:
                          type: string
                          description: A user's reference, a service's subject, or namespace:NAME for an entry of the cluster's credentials.
                        role:
                          type: string
                          enum:
                            - admin
                            - edit
                            - view
                        namespaces:
                          description: Absent for all.
                          type: array
                          items:
                            type: string
                        createdAt:
                          type: string
                          format: date-time
                        expiresAt:
                          type: string
                          format: date-time
                      required:
                        - id
                        - issuedTo
                        - role
                        - createdAt
                        - expiresAt
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: revokeAllKubeconfigs
      summary: Revoke every kubeconfig of a cluster.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pending:
                    type: boolean
                    description: The cluster is asleep or does not answer, and revokes it when it returns. The status is then 202.
                  revoked:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: How many there were. 0 while it is pending.
                required:
                  - pending
                  - revoked
        "202":
          description: It is carried out when the cluster returns.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pending:
                    type: boolean
                    description: The cluster is asleep or does not answer, and revokes it when it returns. The status is then 202.
                  revoked:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: How many there were. 0 while it is pending.
                required:
                  - pending
                  - revoked
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/kubeconfigs/{id}:
    delete:
      operationId: revokeKubeconfig
      summary: Revoke a kubeconfig.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "202":
          description: It is carried out when the cluster returns.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pending:
                    type: boolean
                    description: The cluster is asleep or does not answer, and revokes it when it returns. The status is then 202.
                required:
                  - pending
        "204":
          description: Success.
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/oidc-kubeconfig:
    get:
      operationId: getOidcKubeconfig
      summary: A kubeconfig without any secret, which signs in at the profile's OIDC issuer.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  kubeconfig:
                    type: string
                    description: The file, as YAML text. It needs `kubectl oidc-login`.
                required:
                  - kubeconfig
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/join-tokens:
    post:
      operationId: createJoinToken
      summary: Issue a token that expires, and the command that joins a device with it.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                ttl:
                  description: How long devices can join with it. The configured maximum is longer with nodeName or requireApproval.
                  type: string
                maxUses:
                  description: "How many machines it admits: 1 unless given."
                  type: integer
                  minimum: 1
                  maximum: 250
                requireApproval:
                  description: Whether each machine waits until an owner approves it.
                  type: boolean
                description:
                  description: What it is for.
                  type: string
                  maxLength: 200
                token:
                  description: Its value, for devices that were imaged with it. Random unless given.
                  type: string
                  pattern: ^[a-z0-9]{6}\.[a-z0-9]{16}$
                nodeName:
                  description: The only name that it admits. Without it, a device joins under its hostname.
                  type: string
                nodeIp:
                  description: The node's address. Defaults to that of the device's default route.
                  type: string
                labels:
                  description: Labels for the node.
                  type: object
                  additionalProperties:
                    type: string
                providerId:
                  description: The machine's id with its cloud provider. Only for a cluster with a cloud controller manager.
                  type: string
                  maxLength: 512
                  pattern: ^[a-z][a-z0-9+.-]*:\/\/[\w./:@=-]+$
              additionalProperties: false
      responses:
        "201":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  description:
                    type: string
                  nodeName:
                    description: The only name that it admits.
                    type: string
                  maxUses:
                    description: How many machines it admits. Absent if there is no limit.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  uses:
                    description: How many machines it has admitted. Absent if there is no limit.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  requireApproval:
                    type: boolean
                  createdBy:
                    type: string
                  createdAt:
                    type: string
                    format: date-time
                  expiresAt:
                    type: string
                    format: date-time
                  token:
                    type: string
                    description: As the distribution takes it, unless it needs approval. It is given only once.
                  command:
                    type: string
                    description: One line, to run as root on the device.
                  cloudInit:
                    type: string
                    description: The command as a cloud-init file, which keeps trying. It holds the token.
                  warnings:
                    type: array
                    items:
                      type: string
                    description: What will not work as one might expect.
                required:
                  - id
                  - requireApproval
                  - createdBy
                  - createdAt
                  - expiresAt
                  - token
                  - command
                  - cloudInit
                  - warnings
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    get:
      operationId: listJoinTokens
      summary: List the join tokens that have not expired, without their secrets.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        description:
                          type: string
                        nodeName:
                          description: The only name that it admits.
                          type: string
                        maxUses:
                          description: How many machines it admits. Absent if there is no limit.
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        uses:
                          description: How many machines it has admitted. Absent if there is no limit.
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        requireApproval:
                          type: boolean
                        createdBy:
                          type: string
                        createdAt:
                          type: string
                          format: date-time
                        expiresAt:
                          type: string
                          format: date-time
                      required:
                        - id
                        - requireApproval
                        - createdBy
                        - createdAt
                        - expiresAt
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/join-tokens/{id}:
    delete:
      operationId: revokeJoinToken
      summary: Revoke a join token. Nodes that have joined with it stay.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "202":
          description: It is carried out when the cluster returns.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pending:
                    type: boolean
                    description: The cluster is asleep or does not answer, and revokes it when it returns. The status is then 202.
                required:
                  - pending
        "204":
          description: Success.
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/enrolments:
    get:
      operationId: listEnrolments
      summary: List the devices that wait for approval.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        name:
                          type: string
                          description: The name that it asks for.
                        address:
                          description: Its address on its own network, as the machine itself reports it.
                          type: string
                        fingerprint:
                          type: string
                          description: The SHA-256 of its public key, which the machine also prints.
                        state:
                          type: string
                          enum:
                            - Waiting
                            - Approved
                            - Rejected
                        tokenId:
                          type: string
                        createdAt:
                          type: string
                          format: date-time
                        expiresAt:
                          type: string
                          format: date-time
                          description: When its token expires.
                      required:
                        - id
                        - name
                        - fingerprint
                        - state
                        - tokenId
                        - createdAt
                        - expiresAt
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/enrolments/{id}/approve:
    post:
      operationId: approveEnrolment
      summary: Let a waiting device join, with the key that it has shown.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  name:
                    type: string
                    description: The name that it asks for.
                  address:
                    description: Its address on its own network, as the machine itself reports it.
                    type: string
                  fingerprint:
                    type: string
                    description: The SHA-256 of its public key, which the machine also prints.
                  state:
                    type: string
                    enum:
                      - Waiting
                      - Approved
                      - Rejected
                  tokenId:
                    type: string
                  createdAt:
                    type: string
                    format: date-time
                  expiresAt:
                    type: string
                    format: date-time
                    description: When its token expires.
                required:
                  - id
                  - name
                  - fingerprint
                  - state
                  - tokenId
                  - createdAt
                  - expiresAt
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/enrolments/{id}/reject:
    post:
      operationId: rejectEnrolment
      summary: Refuse a waiting device.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  name:
                    type: string
                    description: The name that it asks for.
                  address:
                    description: Its address on its own network, as the machine itself reports it.
                    type: string
                  fingerprint:
                    type: string
                    description: The SHA-256 of its public key, which the machine also prints.
                  state:
                    type: string
                    enum:
                      - Waiting
                      - Approved
                      - Rejected
                  tokenId:
                    type: string
                  createdAt:
                    type: string
                    format: date-time
                  expiresAt:
                    type: string
                    format: date-time
                    description: When its token expires.
                required:
                  - id
                  - name
                  - fingerprint
                  - state
                  - tokenId
                  - createdAt
                  - expiresAt
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/nodes/{node}/uncordon:
    post:
      operationId: uncordonNode
      summary: Let pods be scheduled on a cordoned node again.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: node
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                required:
                  - name
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/nodes/{node}/upgrade:
    post:
      operationId: upgradeNode
      summary: Upgrade a device to the cluster's version.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: node
          in: path
          required: true
          schema:
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  pending:
                    type: boolean
                    description: False if the device already runs the cluster's version.
                  upgrade:
                    description: Present if pending.
                    type: object
                    properties:
                      id:
                        type: string
                      phase:
                        type: string
                        enum:
                          - Waiting
                          - Downloading
                          - Draining
                          - Installing
                          - Finishing
                          - Succeeded
                          - Failed
                          - Cancelled
                        description: The last three are final.
                      message:
                        type: string
                        description: What is happening, or why it has ended.
                      from:
                        type: string
                        description: The device's version.
                      to:
                        type: string
                        description: The cluster's version.
                      via:
                        description: The version being installed, if a minor version lies between.
                        type: string
                      requestedBy:
                        type: string
                      requestedAt:
                        type: string
                        format: date-time
                      since:
                        type: string
                        format: date-time
                        description: When the phase began.
                    required:
                      - id
                      - phase
                      - message
                      - from
                      - to
                      - requestedBy
                      - requestedAt
                      - since
                required:
                  - name
                  - pending
        "202":
          description: The upgrade is waiting or under way.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  pending:
                    type: boolean
                    description: False if the device already runs the cluster's version.
                  upgrade:
                    description: Present if pending.
                    type: object
                    properties:
                      id:
                        type: string
                      phase:
                        type: string
                        enum:
                          - Waiting
                          - Downloading
                          - Draining
                          - Installing
                          - Finishing
                          - Succeeded
                          - Failed
                          - Cancelled
                        description: The last three are final.
                      message:
                        type: string
                        description: What is happening, or why it has ended.
                      from:
                        type: string
                        description: The device's version.
                      to:
                        type: string
                        description: The cluster's version.
                      via:
                        description: The version being installed, if a minor version lies between.
                        type: string
                      requestedBy:
                        type: string
                      requestedAt:
                        type: string
                        format: date-time
                      since:
                        type: string
                        format: date-time
                        description: When the phase began.
                    required:
                      - id
                      - phase
                      - message
                      - from
                      - to
                      - requestedBy
                      - requestedAt
                      - since
                required:
                  - name
                  - pending
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    get:
      operationId: getNodeUpgrade
      summary: Read a device's last upgrade, even while its cluster is away.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: node
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  phase:
                    type: string
                    enum:
                      - Waiting
                      - Downloading
                      - Draining
                      - Installing
                      - Finishing
                      - Succeeded
                      - Failed
                      - Cancelled
                    description: The last three are final.
                  message:
                    type: string
                    description: What is happening, or why it has ended.
                  from:
                    type: string
                    description: The device's version.
                  to:
                    type: string
                    description: The cluster's version.
                  via:
                    description: The version being installed, if a minor version lies between.
                    type: string
                  requestedBy:
                    type: string
                  requestedAt:
                    type: string
                    format: date-time
                  since:
                    type: string
                    format: date-time
                    description: When the phase began.
                required:
                  - id
                  - phase
                  - message
                  - from
                  - to
                  - requestedBy
                  - requestedAt
                  - since
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: cancelNodeUpgrade
      summary: Cancel an upgrade that the device has not begun to install.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: node
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  phase:
                    type: string
                    enum:
                      - Waiting
                      - Downloading
                      - Draining
                      - Installing
                      - Finishing
                      - Succeeded
                      - Failed
                      - Cancelled
                    description: The last three are final.
                  message:
                    type: string
                    description: What is happening, or why it has ended.
                  from:
                    type: string
                    description: The device's version.
                  to:
                    type: string
                    description: The cluster's version.
                  via:
                    description: The version being installed, if a minor version lies between.
                    type: string
                  requestedBy:
                    type: string
                  requestedAt:
                    type: string
                    format: date-time
                  since:
                    type: string
                    format: date-time
                    description: When the phase began.
                required:
                  - id
                  - phase
                  - message
                  - from
                  - to
                  - requestedBy
                  - requestedAt
                  - since
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/manifests:
    post:
      operationId: applyManifests
      summary: "Apply YAML or JSON manifests, or a kustomization: all objects, or none if one is bad."
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                content:
                  description: YAML or JSON text, of any number of objects.
                  type: string
                files:
                  description: More such text, or the files of a kustomization. An error names the file.
                  maxItems: 5000
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: Its relative path.
                      content:
                        type: string
                      encoding:
                        description: Set if content holds the bytes of the file in base64.
                        type: string
                        enum:
                          - base64
                    required:
                      - name
                      - content
                    additionalProperties: false
                kustomization:
                  description: The folder among the files that kustomize builds. It is needed only if they hold several, and no other file is then applied.
                  type: string
                  maxLength: 1024
                namespace:
                  description: 'For objects that name none: "default" unless given.'
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                inventory:
                  description: Record the objects under this name, and delete those that the last request of that name had and this one has not.
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                onlyWait:
                  description: Apply nothing, and only report on the objects. For waiting longer.
                  type: boolean
                waitFor:
                  description: Wait this long for the objects to be ready. To wait longer, read the inventory, or repeat the call with onlyWait.
                  type: string
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pruned:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                    description: The objects that left the inventory, and were deleted.
                  kept:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        reason:
                          type: string
                          enum:
                            - Loss
                            - Owned
                            - Refused
                          description: "Loss: it holds data, and acceptLoss deletes it. Owned: it is also someone else’s. Refused: the cluster did not delete it."
                        message:
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - reason
                        - message
                    description: The objects that left the inventory, and were not deleted.
                  ready:
                    type: boolean
                    description: Whether every object is ready.
                  objects:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        state:
                          type: string
                          enum:
                            - Ready
                            - Pending
                            - Failed
                        message:
                          description: Why it is not Ready.
                          type: string
                        pod:
                          description: The pod that the message is about.
                          type: string
                        container:
                          description: That pod's container that has crashed. Its log says more.
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - state
                  warnings:
                    description: What the cluster warns of, such as a deprecated or ignored field. At most 50.
                    type: array
                    items:
                      type: string
                required:
                  - ready
                  - objects
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/inventories:
    get:
      operationId: listInventories
      summary: List a cluster's inventories of applied objects.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        appliedAt:
                          type: string
                          format: date-time
                        appliedBy:
                          type: string
                          description: A user's reference, or a service's subject.
                        complete:
                          type: boolean
                          description: False while an apply is under way, and after one that failed.
                        objectCount:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        namespaces:
                          type: array
                          items:
                            type: string
                      required:
                        - name
                        - appliedAt
                        - appliedBy
                        - complete
                        - objectCount
                        - namespaces
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/inventories/{inventory}:
    get:
      operationId: getInventory
      summary: Read an inventory, with the state of each object.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: inventory
          in: path
          required: true
          schema:
            type: string
        - name: waitFor
          in: query
          schema:
            description: Wait this long for the objects to be ready. To wait longer, read the inventory, or repeat the call with onlyWait.
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  appliedAt:
                    type: string
                    format: date-time
                  appliedBy:
                    type: string
                    description: A user's reference, or a service's subject.
                  complete:
                    type: boolean
                    description: False while an apply is under way, and after one that failed.
                  objectCount:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  namespaces:
                    type: array
                    items:
                      type: string
                  ready:
                    type: boolean
                    description: Whether every object is ready.
                  objects:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        state:
                          type: string
                          enum:
                            - Ready
                            - Pending
                            - Failed
                        message:
                          description: Why it is not Ready.
                          type: string
                        pod:
                          description: The pod that the message is about.
                          type: string
                        container:
                          description: That pod's container that has crashed. Its log says more.
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - state
                  kept:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        reason:
                          type: string
                          enum:
                            - Loss
                            - Owned
                            - Refused
                          description: "Loss: it holds data, and acceptLoss deletes it. Owned: it is also someone else’s. Refused: the cluster did not delete it."
                        message:
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - reason
                        - message
                    description: The objects that left the inventory, and were not deleted.
                required:
                  - name
                  - appliedAt
                  - appliedBy
                  - complete
                  - objectCount
                  - namespaces
                  - ready
                  - objects
                  - kept
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: deleteInventory
      summary: Prune all objects of an inventory. It stays while it has objects that hold data.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: inventory
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  pruned:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                    description: The objects that left the inventory, and were deleted.
                  kept:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        reason:
                          type: string
                          enum:
                            - Loss
                            - Owned
                            - Refused
                          description: "Loss: it holds data, and acceptLoss deletes it. Owned: it is also someone else’s. Refused: the cluster did not delete it."
                        message:
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - reason
                        - message
                    description: The objects that left the inventory, and were not deleted.
                required:
                  - pruned
                  - kept
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/releases:
    get:
      operationId: listReleases
      summary: List a cluster's Helm releases.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: namespace
          in: query
          schema:
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        namespace:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        name:
                          type: string
                          maxLength: 53
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        phase:
                          type: string
                          enum:
                            - Installing
                            - Deployed
                            - Failed
                            - Uninstalling
                        message:
                          type: string
                          description: Why it failed, or what it waits for. Helm's errors hide values, but an object's cause can name one.
                        chart:
                          description: The chart that runs.
                          type: string
                        version:
                          description: That chart's version. Absent until an install has succeeded.
                          type: string
                        revision:
                          description: The last revision that succeeded.
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        requestedChart:
                          description: The chart of the latest install or upgrade.
                          type: string
                        requestedVersion:
                          description: The version of the latest install or upgrade.
                          type: string
                        updatedAt:
                          description: When Helm began its latest revision.
                          type: string
                        addon:
                          description: The add-on that it belongs to. Change it through the cluster's addons.
                          type: string
                        ready:
                          description: Whether every object is ready. False while Helm is at work, and absent if unknown.
                          type: boolean
                        objects:
                          description: The latest revision's objects. Only in a read of one release.
                          type: array
                          items:
                            type: object
                            properties:
                              apiVersion:
                                type: string
                              kind:
                                type: string
                              name:
                                type: string
                              namespace:
                                type: string
                              state:
                                type: string
                                enum:
                                  - Ready
                                  - Pending
                                  - Failed
                              message:
                                description: Why it is not Ready.
                                type: string
                              pod:
                                description: The pod that the message is about.
                                type: string
                              container:
                                description: That pod's container that has crashed. Its log says more.
                                type: string
                            required:
                              - apiVersion
                              - kind
                              - name
                              - state
                        values:
                          description: The values that were supplied. Only in a read of one release, for a caller who may deploy to its namespace, and never for an add-on.
                          type: object
                          additionalProperties: {}
                        observedAt:
                          description: When this was read from the cluster.
                          type: string
                        stale:
                          description: Whether this is the last known state, since the cluster is asleep or out of reach.
                          type: boolean
                        staleReason:
                          description: Why it cannot be read now.
                          type: string
                      required:
                        - namespace
                        - name
                        - phase
                        - message
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                  observedAt:
                    description: When this was read from the cluster.
                    type: string
                  stale:
                    description: Whether this is the last known state, since the cluster is asleep or out of reach.
                    type: boolean
                  staleReason:
                    description: Why it cannot be read now.
                    type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/releases/{namespace}/{release}:
    put:
      operationId: installRelease
      summary: Start to install or upgrade a release.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: namespace
          in: path
          required: true
          schema:
            type: string
        - name: release
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                repository:
                  description: The name or URL of one of the chart repositories on offer. Without it, the chart is among the files.
                  type: string
                  minLength: 1
                chart:
                  type: string
                  minLength: 1
                  maxLength: 1024
                  description: The chart's name in that repository, or else the path of its folder.
                version:
                  description: The chart's version in the repository. The latest unless given.
                  type: string
                  pattern: ^v?\d{1,20}\.\d{1,20}\.\d{1,20}([+-][\w.+-]{1,63})?$
                files:
                  description: The chart's files, and the values files.
                  maxItems: 5000
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: Its relative path.
                      content:
                        type: string
                      encoding:
                        description: Set if content holds the bytes of the file in base64.
                        type: string
                        enum:
                          - base64
                    required:
                      - name
                      - content
                    additionalProperties: false
                valuesFiles:
                  description: The paths of values files. Later ones win, and values wins over all.
                  maxItems: 50
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 1024
                values:
                  description: The chart's values. An upgrade with no values keeps the release's, and {} resets them.
                  type: object
                  additionalProperties: {}
                wait:
                  description: Whether Helm waits for its objects and Jobs. Check ready as well.
                  type: boolean
                timeout:
                  description: "How long Helm may take: 5m unless given."
                  type: string
              required:
                - chart
              additionalProperties: false
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  namespace:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  name:
                    type: string
                    maxLength: 53
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  phase:
                    type: string
                    enum:
                      - Installing
                      - Deployed
                      - Failed
                      - Uninstalling
                  message:
                    type: string
                    description: Why it failed, or what it waits for. Helm's errors hide values, but an object's cause can name one.
                  chart:
                    description: The chart that runs.
                    type: string
                  version:
                    description: That chart's version. Absent until an install has succeeded.
                    type: string
                  revision:
                    description: The last revision that succeeded.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  requestedChart:
                    description: The chart of the latest install or upgrade.
                    type: string
                  requestedVersion:
                    description: The version of the latest install or upgrade.
                    type: string
                  updatedAt:
                    description: When Helm began its latest revision.
                    type: string
                  addon:
                    description: The add-on that it belongs to. Change it through the cluster's addons.
                    type: string
                  ready:
                    description: Whether every object is ready. False while Helm is at work, and absent if unknown.
                    type: boolean
                  objects:
                    description: The latest revision's objects. Only in a read of one release.
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        state:
                          type: string
                          enum:
                            - Ready
                            - Pending
                            - Failed
                        message:
                          description: Why it is not Ready.
                          type: string
                        pod:
                          description: The pod that the message is about.
                          type: string
                        container:
                          description: That pod's container that has crashed. Its log says more.
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - state
                  values:
                    description: The values that were supplied. Only in a read of one release, for a caller who may deploy to its namespace, and never for an add-on.
                    type: object
                    additionalProperties: {}
                  observedAt:
                    description: When this was read from the cluster.
                    type: string
                  stale:
                    description: Whether this is the last known state, since the cluster is asleep or out of reach.
                    type: boolean
                  staleReason:
                    description: Why it cannot be read now.
                    type: string
                required:
                  - namespace
                  - name
                  - phase
                  - message
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    get:
      operationId: getRelease
      summary: Read a release.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: namespace
          in: path
          required: true
          schema:
            type: string
        - name: release
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  namespace:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  name:
                    type: string
                    maxLength: 53
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  phase:
                    type: string
                    enum:
                      - Installing
                      - Deployed
                      - Failed
                      - Uninstalling
                  message:
                    type: string
                    description: Why it failed, or what it waits for. Helm's errors hide values, but an object's cause can name one.
                  chart:
                    description: The chart that runs.
                    type: string
                  version:
                    description: That chart's version. Absent until an install has succeeded.
                    type: string
                  revision:
                    description: The last revision that succeeded.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  requestedChart:
                    description: The chart of the latest install or upgrade.
                    type: string
                  requestedVersion:
                    description: The version of the latest install or upgrade.
                    type: string
                  updatedAt:
                    description: When Helm began its latest revision.
                    type: string
                  addon:
                    description: The add-on that it belongs to. Change it through the cluster's addons.
                    type: string
                  ready:
                    description: Whether every object is ready. False while Helm is at work, and absent if unknown.
                    type: boolean
                  objects:
                    description: The latest revision's objects. Only in a read of one release.
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        state:
                          type: string
                          enum:
                            - Ready
                            - Pending
                            - Failed
                        message:
                          description: Why it is not Ready.
                          type: string
                        pod:
                          description: The pod that the message is about.
                          type: string
                        container:
                          description: That pod's container that has crashed. Its log says more.
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - state
                  values:
                    description: The values that were supplied. Only in a read of one release, for a caller who may deploy to its namespace, and never for an add-on.
                    type: object
                    additionalProperties: {}
                  observedAt:
                    description: When this was read from the cluster.
                    type: string
                  stale:
                    description: Whether this is the last known state, since the cluster is asleep or out of reach.
                    type: boolean
                  staleReason:
                    description: Why it cannot be read now.
                    type: string
                required:
                  - namespace
                  - name
                  - phase
                  - message
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: uninstallRelease
      summary: Start to uninstall a release. It answers 404 once it is gone.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: namespace
          in: path
          required: true
          schema:
            type: string
        - name: release
          in: path
          required: true
          schema:
            type: string
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  namespace:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  name:
                    type: string
                    maxLength: 53
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  phase:
                    type: string
                    enum:
                      - Installing
                      - Deployed
                      - Failed
                      - Uninstalling
                  message:
                    type: string
                    description: Why it failed, or what it waits for. Helm's errors hide values, but an object's cause can name one.
                  chart:
                    description: The chart that runs.
                    type: string
                  version:
                    description: That chart's version. Absent until an install has succeeded.
                    type: string
                  revision:
                    description: The last revision that succeeded.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  requestedChart:
                    description: The chart of the latest install or upgrade.
                    type: string
                  requestedVersion:
                    description: The version of the latest install or upgrade.
                    type: string
                  updatedAt:
                    description: When Helm began its latest revision.
                    type: string
                  addon:
                    description: The add-on that it belongs to. Change it through the cluster's addons.
                    type: string
                  ready:
                    description: Whether every object is ready. False while Helm is at work, and absent if unknown.
                    type: boolean
                  objects:
                    description: The latest revision's objects. Only in a read of one release.
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        state:
                          type: string
                          enum:
                            - Ready
                            - Pending
                            - Failed
                        message:
                          description: Why it is not Ready.
                          type: string
                        pod:
                          description: The pod that the message is about.
                          type: string
                        container:
                          description: That pod's container that has crashed. Its log says more.
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                        - state
                  values:
                    description: The values that were supplied. Only in a read of one release, for a caller who may deploy to its namespace, and never for an add-on.
                    type: object
                    additionalProperties: {}
                  observedAt:
                    description: When this was read from the cluster.
                    type: string
                  stale:
                    description: Whether this is the last known state, since the cluster is asleep or out of reach.
                    type: boolean
                  staleReason:
                    description: Why it cannot be read now.
                    type: string
                required:
                  - namespace
                  - name
                  - phase
                  - message
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/backups:
    post:
      operationId: createBackup
      summary: Start a backup. A repeat with the same Idempotency-Key header starts nothing.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                    pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                  cluster:
                    type: string
                    description: The name that its cluster had.
                  clusterId:
                    type: string
                  owner:
                    type: string
                    description: Its cluster's owner, or else the last one.
                  phase:
                    type: string
                    enum:
                      - Running
                      - Completed
                      - Failed
                  message:
                    type: string
                    description: Why it failed. Otherwise empty.
                  reason:
                    type: string
                    enum:
                      - OnDemand
                      - Scheduled
                      - Upgrade
                      - Move
                      - Restore
                      - Delete
                      - Expiry
                  createdAt:
                    type: string
                    format: date-time
                  completedAt:
                    type: string
                    format: date-time
                  expiresAt:
                    description: When it lapses. Only one from before a restore, a delete or an expiry does.
                    type: string
                    format: date-time
                  distribution:
                    type: string
                    enum:
                      - k3s
                      - kubernetes
                  version:
                    type: string
                    description: The newest that may have written its data.
                  sizeBytes:
                    description: Of the snapshot.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  keyId:
                    description: The key in the config that opens it.
                    type: string
                required:
                  - id
                  - cluster
                  - clusterId
                  - owner
                  - phase
                  - message
                  - reason
                  - createdAt
                  - distribution
                  - version
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /backups:
    get:
      operationId: listBackups
      summary: List backups, newest first, those of deleted clusters too.
      parameters:
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
        - name: cluster
          in: query
          schema:
            description: Those of the cluster that has this name. If none has, those of all that had it.
            type: string
            maxLength: 63
            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        - name: clusterId
          in: query
          schema:
            type: string
            pattern: ^[0-9a-f]{12}$
        - name: owner
          in: query
          schema:
            type: string
        - name: phase
          in: query
          schema:
            type: string
            enum:
              - Running
              - Completed
              - Failed
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                          pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                        cluster:
                          type: string
                          description: The name that its cluster had.
                        clusterId:
                          type: string
                        owner:
                          type: string
                          description: Its cluster's owner, or else the last one.
                        phase:
                          type: string
                          enum:
                            - Running
                            - Completed
                            - Failed
                        message:
                          type: string
                          description: Why it failed. Otherwise empty.
                        reason:
                          type: string
                          enum:
                            - OnDemand
                            - Scheduled
                            - Upgrade
                            - Move
                            - Restore
                            - Delete
                            - Expiry
                        createdAt:
                          type: string
                          format: date-time
                        completedAt:
                          type: string
                          format: date-time
                        expiresAt:
                          description: When it lapses. Only one from before a restore, a delete or an expiry does.
                          type: string
                          format: date-time
                        distribution:
                          type: string
                          enum:
                            - k3s
                            - kubernetes
                        version:
                          type: string
                          description: The newest that may have written its data.
                        sizeBytes:
                          description: Of the snapshot.
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        keyId:
                          description: The key in the config that opens it.
                          type: string
                      required:
                        - id
                        - cluster
                        - clusterId
                        - owner
                        - phase
                        - message
                        - reason
                        - createdAt
                        - distribution
                        - version
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /deleted-clusters:
    get:
      operationId: listDeletedClusters
      summary: List the clusters that are gone and that the caller may recover, the most recently backed up first.
      parameters:
        - name: limit
          in: query
          schema:
            description: "Rows on a page: 100 unless given."
            type: integer
            minimum: 1
            maximum: 1000
        - name: cursor
          in: query
          schema:
            description: The nextCursor of the page before.
            type: string
            maxLength: 4096
        - name: sort
          in: query
          schema:
            description: A field to sort by, with "-" in front for descending.
            type: string
            maxLength: 64
        - name: q
          in: query
          schema:
            description: Keeps rows that contain this text, in any case.
            type: string
            maxLength: 256
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        id:
                          type: string
                        owner:
                          type: string
                        distribution:
                          type: string
                          enum:
                            - k3s
                            - kubernetes
                        version:
                          type: string
                        backupId:
                          type: string
                          pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                          description: For fromBackup, with keepIdentity.
                        backedUpAt:
                          type: string
                          format: date-time
                        expiresAt:
                          description: When that backup lapses.
                          type: string
                          format: date-time
                      required:
                        - name
                        - id
                        - owner
                        - distribution
                        - version
                        - backupId
                        - backedUpAt
                  totalItems:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                    description: Rows that match, on all pages.
                  pageInfo:
                    type: object
                    properties:
                      nextCursor:
                        type: string
                required:
                  - items
                  - totalItems
                  - pageInfo
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /backups/{id}:
    get:
      operationId: getBackup
      summary: Read a backup.
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                    pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                  cluster:
                    type: string
                    description: The name that its cluster had.
                  clusterId:
                    type: string
                  owner:
                    type: string
                    description: Its cluster's owner, or else the last one.
                  phase:
                    type: string
                    enum:
                      - Running
                      - Completed
                      - Failed
                  message:
                    type: string
                    description: Why it failed. Otherwise empty.
                  reason:
                    type: string
                    enum:
                      - OnDemand
                      - Scheduled
                      - Upgrade
                      - Move
                      - Restore
                      - Delete
                      - Expiry
                  createdAt:
                    type: string
                    format: date-time
                  completedAt:
                    type: string
                    format: date-time
                  expiresAt:
                    description: When it lapses. Only one from before a restore, a delete or an expiry does.
                    type: string
                    format: date-time
                  distribution:
                    type: string
                    enum:
                      - k3s
                      - kubernetes
                  version:
                    type: string
                    description: The newest that may have written its data.
                  sizeBytes:
                    description: Of the snapshot.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  keyId:
                    description: The key in the config that opens it.
                    type: string
                required:
                  - id
                  - cluster
                  - clusterId
                  - owner
                  - phase
                  - message
                  - reason
                  - createdAt
                  - distribution
                  - version
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    delete:
      operationId: deleteBackup
      summary: Delete a backup.
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                    pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                  cluster:
                    type: string
                    description: The name that its cluster had.
                  clusterId:
                    type: string
                  owner:
                    type: string
                    description: Its cluster's owner, or else the last one.
                  phase:
                    type: string
                    enum:
                      - Running
                      - Completed
                      - Failed
                  message:
                    type: string
                    description: Why it failed. Otherwise empty.
                  reason:
                    type: string
                    enum:
                      - OnDemand
                      - Scheduled
                      - Upgrade
                      - Move
                      - Restore
                      - Delete
                      - Expiry
                  createdAt:
                    type: string
                    format: date-time
                  completedAt:
                    type: string
                    format: date-time
                  expiresAt:
                    description: When it lapses. Only one from before a restore, a delete or an expiry does.
                    type: string
                    format: date-time
                  distribution:
                    type: string
                    enum:
                      - k3s
                      - kubernetes
                  version:
                    type: string
                    description: The newest that may have written its data.
                  sizeBytes:
                    description: Of the snapshot.
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  keyId:
                    description: The key in the config that opens it.
                    type: string
                required:
                  - id
                  - cluster
                  - clusterId
                  - owner
                  - phase
                  - message
                  - reason
                  - createdAt
                  - distribution
                  - version
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/restore:
    post:
      operationId: restoreCluster
      summary: Start to restore a cluster in place, which revokes every kubeconfig and join token. Its present data is backed up first. A repeat with the same Idempotency-Key header starts nothing.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
        - name: skipBackup
          in: query
          schema:
            description: '"true" takes no backup of the data that is replaced.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                backupId:
                  type: string
                  pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
                  description: One of the cluster's own backups.
              required:
                - backupId
              additionalProperties: false
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/move:
    post:
      operationId: moveCluster
      summary: Start to move a cluster to another host. A repeat with the same Idempotency-Key header starts nothing.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                host:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  description: The host to move the cluster to.
              required:
                - host
              additionalProperties: false
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /clusters/{name}/rotate-keys:
    post:
      operationId: rotateKeys
      summary: Start to replace a cluster's client CA and service-account key, which ends every certificate and token. Devices must then enrol again. A repeat with the same Idempotency-Key header starts nothing.
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: acceptLoss
          in: query
          schema:
            description: '"true" goes ahead with a request that would otherwise answer 409 with losses.'
            type: string
        - name: dryRun
          in: query
          schema:
            description: '"true" checks the request and answers as usual, but changes nothing.'
            type: string
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Cluster"
        default:
          description: A refusal, whose message says why.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
components:
  securitySchemes:
    backstage:
      type: http
      scheme: bearer
  schemas:
    Cluster:
      type: object
      properties:
        name:
          type: string
          maxLength: 63
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
          description: "The cluster's name: a DNS label, unique across hosts. Fixed."
        owner:
          type: string
          description: The group or user that owns the cluster.
        description:
          description: What the cluster is for.
          type: string
          maxLength: 1000
        system:
          description: The catalog system that the cluster is part of.
          type: string
        labels:
          description: Labels of the cluster's entity, and for filtering lists.
          type: object
          additionalProperties:
            type: string
        host:
          type: string
          maxLength: 63
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
          description: The host cluster that runs the control plane. Only a move changes it.
        distribution:
          type: string
          enum:
            - k3s
            - kubernetes
          description: k3s or upstream Kubernetes. Fixed.
        version:
          type: string
          minLength: 1
          maxLength: 63
          description: One of the versions on offer. It can go up, by one minor version at a time.
        profile:
          type: string
          maxLength: 63
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
          description: One of the profiles on offer.
        servers:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
          enum:
            - 1
            - 3
          description: How many servers and datastore members run. Three outlast the loss of one.
        workers:
          type: object
          properties:
            count:
              description: How many worker pods run on the host as nodes.
              type: integer
              minimum: 0
              maximum: 1000
            autoscale:
              description: Adds a worker for pods that do not fit, and removes idle ones. In place of count.
              type: object
              properties:
                min:
                  type: integer
                  minimum: 0
                  maximum: 1000
                max:
                  type: integer
                  minimum: 1
                  maximum: 1000
              required:
                - min
                - max
              additionalProperties: false
            shared:
              description: Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.
              type: boolean
          additionalProperties: false
          description: "Where pods run: on workers, which are privileged pods on the host, or on the host's own nodes."
        storage:
          type: object
          properties:
            size:
              description: The size of each datastore member's volume, such as 2Gi. It can grow.
              type: string
            ephemeral:
              description: Use no volume. The data is lost with its pod. Fixed.
              type: boolean
          additionalProperties: false
          description: Where the datastore keeps its data.
        exposure:
          type: object
          properties:
            type:
              type: string
              enum:
                - LoadBalancer
                - NodePort
                - ClusterIP
              description: The type of the API's Service on the host.
            hostname:
              description: A name for the API, for kubeconfigs. You point its DNS record.
              type: string
          required:
            - type
          additionalProperties: false
          description: How the API is reached.
        addons:
          description: Software from the catalog to install. What each depends on comes with it.
          maxItems: 50
          type: array
          items:
            type: object
            properties:
              name:
                type: string
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                description: One of the add-ons on offer.
              values:
                description: Only the Helm values that the add-on opens to users.
                type: object
                additionalProperties: {}
            required:
              - name
            additionalProperties: false
        network:
          type: object
          properties:
            podCidr:
              type: string
              description: The range of pod addresses. Each node takes a /24.
            serviceCidr:
              type: string
              description: The range of Service addresses.
          required:
            - podCidr
            - serviceCidr
          additionalProperties: false
          description: Address ranges inside the cluster. Fixed.
        access:
          description: Who else may look inside and get kubeconfigs.
          maxItems: 50
          type: array
          items:
            type: object
            properties:
              subject:
                type: string
                description: A group or user.
              role:
                type: string
                enum:
                  - admin
                  - edit
                  - view
              namespaces:
                description: Required for edit. Without it, view covers all.
                minItems: 1
                maxItems: 20
                type: array
                items:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
            required:
              - subject
              - role
            additionalProperties: false
        credentials:
          description: Secrets on the host that let Argo CD or Flux use the cluster. Their tokens are renewed.
          maxItems: 10
          type: array
          items:
            type: object
            properties:
              name:
                type: string
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                description: The last part of the Secret's name.
              role:
                type: string
                enum:
                  - admin
                  - edit
                  - view
              format:
                type: string
                enum:
                  - argocd
                  - kubeconfig
                description: argocd is a cluster Secret of Argo CD. kubeconfig puts a kubeconfig under the key value, where Flux reads it.
              namespaces:
                description: In the cluster. Required for edit. Without it, view covers all.
                minItems: 1
                maxItems: 20
                type: array
                items:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
              hostNamespace:
                description: Where the Secret is kept. Required if the host opens several namespaces to the owner for this format.
                type: string
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
            required:
              - name
              - role
              - format
            additionalProperties: false
        sleeping:
          type: boolean
          description: While true, no pod runs. The data and the address are kept.
        expiresAt:
          description: When the cluster is deleted, with all its data.
          type: string
          format: date-time
        backup:
          description: When backups are taken, and how many are kept.
          type: object
          properties:
            schedule:
              description: "When to back up: five cron fields such as 0 3 * * *, a name such as @weekly, or never. It is in UTC, unless it begins like CRON_TZ=Europe/Oslo. Daily unless given."
              type: string
              maxLength: 100
            keep:
              description: "How many scheduled backups to keep, and as many from upgrades and from moves: 7 unless given."
              type: integer
              minimum: 1
              maximum: 100
            beforeUpgrade:
              description: "Whether an upgrade waits for a backup: true unless given."
              type: boolean
          additionalProperties: false
        fromBackup:
          description: Starts the cluster with a backup's data. Fields that are left out come from the backup. Fixed.
          type: object
          properties:
            id:
              type: string
              pattern: ^[0-9a-f]{12}-[0-9]{14}-[0-9a-f]{6}$
              description: The backup to start from.
            keepIdentity:
              description: True brings back the lost cluster itself, with its id, CAs and devices. Otherwise it is a clone.
              type: boolean
            sourceIsGone:
              description: An admin's word that the lost cluster does not run on a host that cannot be listed.
              type: boolean
          required:
            - id
          additionalProperties: false
        deletionProtection:
          type: boolean
          description: While true, the cluster cannot be deleted.
        id:
          type: string
          description: Random, and never used again.
        entityRef:
          type: string
          description: The cluster's entity in the catalog.
        createdAt:
          type: string
          format: date-time
        generation:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
          description: Goes up with each change of the spec.
        etag:
          type: string
          description: The ETag header of a read, for If-Match. It changes with the spec.
        status:
          type: object
          properties:
            phase:
              type: string
              enum:
                - Provisioning
                - Ready
                - Updating
                - Degraded
                - Sleeping
                - Failed
                - Deleting
                - Unknown
            message:
              type: string
              description: Why the cluster is not Ready. Empty when it is.
            observedGeneration:
              type: integer
              minimum: -9007199254740991
              maximum: 9007199254740991
              description: The generation that this status is about; 0 before the first.
            endpoint:
              description: The URL of the cluster's API, once it has an address.
              type: string
            namespace:
              type: string
              description: The namespace on the host that holds all its parts.
            conditions:
              type: array
              items:
                type: object
                properties:
                  type:
                    type: string
                    description: Ready, Reconciling, Stalled, or one of the parts.
                  status:
                    type: string
                    enum:
                      - "True"
                      - "False"
                      - Unknown
                  reason:
                    type: string
                  message:
                    type: string
                  lastTransitionTime:
                    type: string
                    format: date-time
                  observedGeneration:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  - observedGeneration
            version:
              description: What every server has come to run. It trails an upgrade.
              type: string
            startedVersion:
              description: The newest version that a server has begun to run. An upgrade can be taken back to it.
              type: string
            endOfSupport:
              description: The day on which Kubernetes' fixes for this minor version end, if it is known.
              type: string
              format: date
            servers:
              type: object
              properties:
                desired:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                ready:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              required:
                - desired
                - ready
            datastore:
              type: object
              properties:
                members:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: Those that vote.
                ready:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                sizeBytes:
                  description: The largest member's file, to within a hundredth of the quota.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                quotaBytes:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: At this size it refuses writes.
                volumeSize:
                  description: What the host has agreed to give each member.
                  type: string
                defragmentedAt:
                  type: string
                  format: date-time
              required:
                - members
                - ready
                - quotaBytes
            certificates:
              type: object
              properties:
                expiresAt:
                  type: string
                  format: date-time
                  description: The first of the control plane's.
                renewsAt:
                  type: string
                  format: date-time
                caExpiresAt:
                  type: string
                  format: date-time
                  description: The first of the CAs, which are never renewed.
              required:
                - expiresAt
                - renewsAt
                - caExpiresAt
            addons:
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                  phase:
                    type: string
                    enum:
                      - Pending
                      - Installing
                      - Upgrading
                      - Installed
                      - Removing
                      - Failed
                  message:
                    type: string
                    description: What it waits for, or why it failed. Values are hidden.
                  running:
                    type: boolean
                    description: Whether all that it installed is ready, which takes a node.
                  rollout:
                    description: Identifies the changed definition that it is being upgraded to.
                    type: string
                  halted:
                    description: The upgrade that it waits for, and the id of the cluster whose failure has halted that.
                    type: object
                    properties:
                      rollout:
                        type: string
                      by:
                        type: string
                    required:
                      - rollout
                      - by
                required:
                  - name
                  - phase
                  - message
                  - running
            credentials:
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                  phase:
                    type: string
                    enum:
                      - Current
                      - Pending
                      - Failed
                    description: Pending while it waits for the cluster's API.
                  message:
                    type: string
                    description: Why it is not Current. Empty when it is.
                  secret:
                    description: The Secret on the host, if it exists.
                    type: object
                    properties:
                      namespace:
                        type: string
                      name:
                        type: string
                    required:
                      - namespace
                      - name
                  kubeconfigId:
                    description: The token's id among the cluster's kubeconfigs.
                    type: string
                  renewsAt:
                    type: string
                    format: date-time
                  expiresAt:
                    type: string
                    format: date-time
                required:
                  - name
                  - phase
                  - message
            operation:
              description: The restore, move or rotation of keys under way, or else the last one.
              type: object
              properties:
                id:
                  type: string
                type:
                  type: string
                  enum:
                    - Restore
                    - Move
                    - Rotation
                  description: A cluster made with fromBackup begins with a Restore.
                phase:
                  type: string
                  enum:
                    - Running
                    - Completed
                    - Failed
                message:
                  type: string
                  description: What it is doing, why it failed, or what is left for you to do.
                startedAt:
                  type: string
                  format: date-time
                finishedAt:
                  type: string
                  format: date-time
                backupId:
                  type: string
                safetyBackupId:
                  description: The backup of the data that a restore replaces.
                  type: string
                host:
                  description: Where a move goes.
                  type: string
                downtimeSeconds:
                  description: From stopping the servers until the API answered again.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              required:
                - id
                - type
                - phase
                - message
                - startedAt
            keysRotatedAt:
              description: When the rotation that made the cluster's present keys began.
              type: string
              format: date-time
            lastBackup:
              type: object
              properties:
                id:
                  type: string
                completedAt:
                  type: string
                  format: date-time
              required:
                - id
                - completedAt
            nextBackupAt:
              type: string
              format: date-time
            workers:
              description: Absent if it has never had any.
              type: object
              properties:
                desired:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                ready:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              required:
                - desired
                - ready
            devices:
              description: As last seen. Absent if it has never had any.
              type: object
              properties:
                total:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                ready:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                offline:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: Those that have not been Ready for the grace time.
                offlineSince:
                  description: When the first of those stopped being Ready.
                  type: string
                  format: date-time
                alarmedAt:
                  description: When the last of those came to count as offline.
                  type: string
                  format: date-time
              required:
                - total
                - ready
                - offline
            apiFirstUpAt:
              description: When its API first answered. Absent if it never has.
              type: string
              format: date-time
            firstReadyAt:
              description: When it first turned Ready.
              type: string
              format: date-time
          required:
            - phase
            - message
            - observedGeneration
            - namespace
            - conditions
        warnings:
          description: "Only in the answer to a create or an update, and to their dry runs: what was accepted but is probably a mistake."
          type: array
          items:
            type: object
            properties:
              field:
                type: string
              message:
                type: string
            required:
              - field
              - message
        safetyBackup:
          description: "Only in the answer to a delete or a restore, and to their dry runs: whether the present data is backed up first."
          type: object
          properties:
            planned:
              type: boolean
            message:
              type: string
              description: How long it is kept, or why none is taken.
          required:
            - planned
            - message
      required:
        - name
        - owner
        - host
        - distribution
        - version
        - profile
        - servers
        - workers
        - storage
        - exposure
        - network
        - sleeping
        - deletionProtection
        - id
        - entityRef
        - createdAt
        - generation
        - etag
        - status
    Error:
      type: object
      properties:
        error:
          type: object
          properties:
            name:
              type: string
            message:
              type: string
          required:
            - name
            - message
        request:
          type: object
          properties:
            method:
              type: string
            url:
              type: string
          required:
            - method
            - url
        response:
          type: object
          properties:
            statusCode:
              type: integer
              minimum: -9007199254740991
              maximum: 9007199254740991
          required:
            - statusCode
        losses:
          description: With a 409 that acceptLoss overrides.
          type: array
          items:
            type: object
            properties:
              kind:
                type: string
                enum:
                  - Volume
                  - Device
                  - Network
                  - Cluster
                description: The list may grow.
              name:
                type: string
                description: A volume's claim as namespace/name, a node, or the cluster.
              message:
                type: string
                description: What would happen to it.
            required:
              - kind
              - name
              - message
      required:
        - error
        - request
        - response
