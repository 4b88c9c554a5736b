# Generated from the schemas by ./dev yarn generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: edgeclusters.edgecluster.dev
spec:
  group: edgecluster.dev
  scope: Namespaced
  names:
    kind: EdgeCluster
    listKind: EdgeClusterList
    plural: edgeclusters
    singular: edgecluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Owner
          type: string
          jsonPath: .spec.owner
        - name: Version
          type: string
          jsonPath: .spec.version
        - name: Endpoint
          type: string
          jsonPath: .status.endpoint
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: A Kubernetes cluster whose control plane runs as pods on this one.
          required:
            - spec
          properties:
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
            spec:
              type: object
              properties:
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
                    shared:
                      description: Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.
                      type: boolean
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
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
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
                deletionProtection:
                  type: boolean
                  description: While true, the cluster cannot be deleted.
              required:
                - owner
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
                id:
                  type: string
                  description: Recorded before any object is created.
                acceptedSpec:
                  description: Fields of the last spec that the controller accepted.
                  type: object
                  properties:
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
                    storage:
                      type: object
                      properties:
                        size:
                          description: The size of each datastore member's volume, such as 2Gi. It can grow.
                          type: string
                        ephemeral:
                          description: Use no volume. The data is lost with its pod. Fixed.
                          type: boolean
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
                      description: How the API is reached.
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
                      description: Address ranges inside the cluster. Fixed.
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
                    workers:
                      description: Present only with shared nodes.
                      type: object
                      properties:
                        shared:
                          type: boolean
                  required:
                    - host
                    - distribution
                    - version
                    - storage
                    - exposure
                    - network
                appliedVersion:
                  description: The version last applied to the servers.
                  type: string
                defaultApiPort:
                  description: The API's port unless the profile names one. 6443 if absent.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                resolvedNames:
                  description: For each load balancer's name, the addresses that the certificate covers. Nodes are sent to the first.
                  type: object
                  additionalProperties:
                    type: array
                    items:
                      type: string
                probed:
                  description: For each probe, identifies the pods that last passed it.
                  type: object
                  properties:
                    controllers:
                      type: string
                    dns:
                      type: string
                    tunnel:
                      type: string
                backups:
                  type: object
                  properties:
                    runs:
                      type: array
                      items:
                        type: object
                        properties:
                          id:
                            type: string
                          createdAt:
                            type: string
                          requestKey:
                            description: Detects a repeat of the request.
                            type: string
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
                          phase:
                            type: string
                            enum:
                              - Running
                              - Completed
                              - Failed
                          message:
                            type: string
                          isTooBroken:
                            description: The cluster's data could not be read.
                            type: boolean
                          generation:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          upgradeTo:
                            type: string
                        required:
                          - id
                          - createdAt
                          - reason
                          - phase
                      description: Recent runs, newest first. Only the first can be running.
                    schedule:
                      description: The schedule that nextBackupAt was computed from.
                      type: string
                    coversUpgradeTo:
                      type: string
                    holderHash:
                      description: A hash of the owner, labels and retired devices last written to the store.
                      type: string
                    deletion:
                      description: The progress of the final backup before a deletion.
                      type: object
                      properties:
                        since:
                          type: string
                        wasAsleep:
                          type: boolean
                        failure:
                          description: Why the last attempt failed.
                          type: string
                        retryAt:
                          type: string
                        isDone:
                          description: The cluster may be torn down.
                          type: boolean
                        noBackup:
                          description: Why the deletion goes on without a backup.
                          type: string
                      required:
                        - since
                  required:
                    - runs
                createdAt:
                  description: The original creation time, if the cluster is older than this object.
                  type: string
                dataVolume:
                  description: How the datastore's volumes are named. A restore makes new ones.
                  type: string
                operationKey:
                  description: Detects a repeat of the operation's request.
                  type: string
                work:
                  description: The running operation's progress.
                  type: object
                  properties:
                    kind:
                      type: string
                      enum:
                        - restore
                        - clone
                        - recover
                        - leave
                        - arrive
                        - rotate
                    stage:
                      type: string
                      enum:
                        - Staging
                        - Saving
                        - Stopping
                        - Starting
                        - Reverting
                        - Cleaning
                        - Inviting
                        - Freezing
                        - Copying
                        - Verifying
                        - Switching
                        - Leaving
                        - Awaiting
                        - Arrived
                        - Halting
                        - Replacing
                        - Resuming
                        - Recording
                    former:
                      description: The datastore that a failed restore goes back to.
                      type: object
                      properties:
                        dataVolume:
                          type: string
                        members:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - dataVolume
                        - members
                    skipBackup:
                      type: boolean
                    noBackup:
                      description: Why a restore takes no backup of the data that it replaces.
                      type: string
                    devices:
                      description: How many devices a rotation removes.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    tokenSecrets:
                      description: How many token Secrets a rotation has left with a dead token.
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    stoppedAt:
                      type: string
                    failure:
                      type: string
                  required:
                    - kind
                    - stage
                config:
                  type: object
                  properties:
                    revision:
                      type: string
                      description: The applied config's revision.
                    awaits:
                      description: The conditions that must be True again for the rollout to succeed.
                      type: array
                      items:
                        type: string
                    halted:
                      description: "A halted rollout: its revision, and the UID of the cluster that it failed on."
                      type: object
                      properties:
                        revision:
                          type: string
                        by:
                          type: string
                      required:
                        - revision
                        - by
                  required:
                    - revision
                expiryNotice:
                  description: The last expiry notification sent to the owners.
                  type: object
                  properties:
                    expiresAt:
                      type: string
                    kind:
                      type: string
                  required:
                    - expiresAt
                    - kind
                identityHash:
                  description: Detects a replaced identity Secret.
                  type: string
                address:
                  description: Where the API's Service is reached.
                  type: object
                  properties:
                    host:
                      type: string
                    port:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                  required:
                    - host
                    - port
                deviceAddress:
                  description: The IPv4 address that devices are sent to. Absent if there is none.
                  type: string
                podNetwork:
                  description: The profile's pod network when the cluster was created.
                  type: string
                  enum:
                    - vxlan
                    - host-gw
                    - wireguard-native
                    - none
                workerAllocatable:
                  description: A worker's allocatable resources.
                  type: object
                  additionalProperties:
                    type: string
                waits:
                  description: For each condition, when its present wait began.
                  type: object
                  additionalProperties:
                    type: object
                    properties:
                      since:
                        type: string
                      patienceMs:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      generation:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                    required:
                      - since
                      - patienceMs
                      - generation
                workerMemory:
                  description: The memory that the workers advertised before they had a limit. They keep it.
                  type: string
                isGated:
                  description: The API's Service selects no pod until pending revocations are done.
                  type: boolean
                holdings:
                  description: Recorded when the cluster goes to sleep.
                  type: object
                  properties:
                    volumes:
                      type: array
                      items:
                        type: object
                        properties:
                          worker:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          claim:
                            type: string
                        required:
                          - worker
                          - claim
                      description: The volumes whose data is on a worker, the last worker first.
                    devices:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                          joinedAt:
                            type: string
                        required:
                          - name
                          - joinedAt
                      description: The joined devices, oldest first.
                  required:
                    - volumes
                    - devices
                endpointSince:
                  description: When the endpoint last changed. Devices that joined earlier use an old endpoint.
                  type: string
                hasStalled:
                  description: The cluster has stalled, and has not been Ready or asleep since.
                  type: boolean
                writeCount:
                  description: Counts the writes of the status, so that a stale write fails.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                readyGeneration:
                  description: The last generation that was Ready.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              required:
                - phase
                - message
                - observedGeneration
                - namespace
                - conditions
                - id
