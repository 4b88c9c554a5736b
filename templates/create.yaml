apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: edge-cluster-create
  title: Edge cluster
  description: Create a Kubernetes cluster for your team.
  tags: [kubernetes]
spec:
  owner: group:default/platform
  type: kubernetes-cluster
  EXPERIMENTAL_recovery:
    EXPERIMENTAL_strategy: startOver

  # A field with `checkAs` is checked with a dry run of the create, and shows the errors of that part of the request.
  parameters:
    - title: Cluster
      required: [name, owner]
      properties:
        name:
          title: Name
          type: string
          description: Lower-case letters, digits and hyphens. It cannot be changed later.
          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
          maxLength: 63
          ui:autofocus: true
          ui:field: EdgeClusterName
        owner:
          title: Owner
          type: string
          description: A group that you belong to. Admins may name any.
          ui:field: EdgeClusterInput
          ui:options:
            checkAs: owner
            input: OwnerPicker
            catalogFilter:
              kind: Group
        description:
          title: Description
          type: string
          description: What the cluster is for.
          maxLength: 1000
        distribution:
          title: Distribution (k3s or Kubernetes)
          type: string
          description: Empty means k3s if it is on offer, or that of the backup you start from. It cannot be changed later.
          # No field has a default: the form would send it, and so override a backup.
          enum: [k3s, kubernetes]
          ui:field: EdgeClusterInput
          ui:options: { checkAs: distribution }
          ui:backstage:
            review:
              name: Distribution
      errorMessage:
        properties:
          name: Use up to 63 lower-case letters, digits and hyphens, starting and ending with a letter or digit

    - title: Options
      description: Leave a field empty to get the platform team's default, or the value in the backup you start from. If you will add devices, see Nodes below.
      properties:
        host:
          title: Host
          type: string
          description: The cluster that runs the control plane.
          ui:field: EdgeClusterHost
          ui:options: { checkAs: host }
        version:
          title: Version
          type: string
          ui:field: EdgeClusterVersion
          ui:options: { checkAs: version }
        profile:
          title: Profile
          type: string
          ui:field: EdgeClusterProfile
          ui:options: { checkAs: profile }
        servers:
          title: Servers
          type: integer
          description: One unless chosen. Three keep the API up when one is lost. They need volumes, and with k3s cannot use NodePort.
          enum: [1, 3]
          ui:field: EdgeClusterInput
          ui:options: { checkAs: servers }
        ttl:
          title: Time to live
          type: string
          description: Such as 8h or 7d. The cluster is then deleted. Empty means as long as the profile allows.
          ui:field: EdgeClusterInput
          ui:options: { checkAs: ttl }
        system:
          title: System
          type: string
          description: The catalog system that the cluster is part of.
          ui:field: EdgeClusterInput
          ui:options:
            checkAs: system
            input: EntityPicker
            defaultKind: System
            catalogFilter:
              kind: System
        addons:
          title: Add-ons
          type: array
          description: Software from the platform team's catalog. Its values are kept out of the task's parameters.
          ui:field: EdgeClusterAddons
          ui:options: { checkAs: addons }
          items:
            title: Add-on
            type: object
            required: [name]
            # Anyone can read parameters, so the values go in the secret addonValues.
            additionalProperties: false
            properties:
              name:
                title: Add-on name
                type: string
        deletionProtection:
          title: Refuse to delete the cluster until this is turned off
          type: boolean
          ui:backstage:
            review:
              name: Deletion protection
        workers:
          title: Nodes
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: workers }
          properties:
            shared:
              title: Where pods run
              type: boolean
              description: It cannot be changed later. If you will add devices, choose its own nodes.
              ui:field: EdgeClusterNodes
              ui:backstage:
                review:
                  name: Shared nodes
            count:
              title: Worker count
              type: integer
              description: For its own nodes, which then run as pods on the host. Enter 0 if you will add devices, which usually cannot reach worker pods. Empty means one if the owner may have workers, and none for a clone or with shared nodes.
              minimum: 0
            autoscale:
              title: Autoscaled workers
              description: In place of a count. Workers come when pods do not fit, and go when idle.
              type: object
              properties:
                min:
                  title: Fewest workers
                  type: integer
                  minimum: 0
                max:
                  title: Most workers
                  type: integer
                  minimum: 1
        storage:
          title: Storage
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: storage }
          properties:
            size:
              title: Volume size
              type: string
              description: Such as 2Gi.
            ephemeral:
              title: Use no volume, and lose the data with its pod
              type: boolean
        exposure:
          title: API address
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: exposure }
          properties:
            type:
              title: Service type
              type: string
              enum: [LoadBalancer, NodePort, ClusterIP]
            hostname:
              title: Hostname
              type: string
              description: A name for kubeconfigs. You point its DNS record.
        network:
          title: Address ranges
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: network }
          properties:
            podCidr:
              title: Pods
              type: string
              description: Such as 10.52.0.0/16.
            serviceCidr:
              title: Services
              type: string
              description: Such as 10.53.0.0/16.
        labels:
          title: Labels
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: labels }
          additionalProperties:
            type: string
            # Otherwise a new row starts with "New Value", which is not a valid label value.
            default: ''
        access:
          title: Access list
          type: array
          description: Who else may look inside and get kubeconfigs.
          maxItems: 50
          ui:field: EdgeClusterInput
          ui:options: { checkAs: access }
          items:
            title: Entry
            type: object
            required: [subject, role]
            properties:
              subject:
                title: Group or user
                type: string
                description: Who gets the role.
                ui:field: EntityPicker
                ui:options:
                  defaultKind: Group
                  catalogFilter:
                    kind: [Group, User]
              role:
                title: Role
                type: string
                enum: [view, edit, admin]
                default: view
              namespaces:
                title: Namespaces
                description: Required for edit. With none, view covers all, as admin always does.
                # With `type: array` the form would send an untouched list as empty, which the API refuses.
                ui:field: ArrayField
                minItems: 1
                maxItems: 20
                items:
                  title: Namespace
                  type: string
                errorMessage:
                  minItems: Add a namespace. For all of them, remove this entry and add it again
        backup:
          title: Backups
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: backup }
          description: With a store from the platform team, a cluster with a volume is backed up daily. Backups leave out workloads' volumes.
          properties:
            schedule:
              title: Schedule
              type: string
              description: Empty means daily. Or never, @weekly, or five cron fields such as 0 3 * * 0 for 03:00 each Sunday. Times are in UTC, unless you begin with a zone, as in CRON_TZ=Europe/Oslo 0 3 * * 0.
              maxLength: 100
            keep:
              title: Backups to keep
              type: integer
              description: Empty means 7.
              minimum: 1
              maximum: 100
        fromBackup:
          title: Start from a backup
          type: object
          ui:field: EdgeClusterInput
          ui:options: { checkAs: fromBackup }
          description: Makes a clone, with the backup's data under a new identity. It has no workers unless you ask for some. If its source has shared nodes, choose those above. Its workloads then start at once.
          properties:
            id:
              title: Backup id
              type: string
              description: A cluster's overview shows that of its last backup.
            keepIdentity:
              title: Bring back the lost cluster itself, with its CAs and devices
              type: boolean
              ui:backstage:
                review:
                  name: Keep identity

  secrets:
    schema:
      type: object
      properties:
        addonValues:
          type: string
          description: A JSON object with the values of each chosen add-on, by its name.

  steps:
    - id: create
      name: Create the cluster
      action: edgeCluster:create
      input:
        name: ${{ parameters.name }}
        owner: ${{ parameters.owner }}
        description: ${{ parameters.description }}
        system: ${{ parameters.system }}
        labels: ${{ parameters.labels }}
        host: ${{ parameters.host }}
        distribution: ${{ parameters.distribution }}
        version: ${{ parameters.version }}
        profile: ${{ parameters.profile }}
        servers: ${{ parameters.servers }}
        workers: ${{ parameters.workers }}
        storage: ${{ parameters.storage }}
        exposure: ${{ parameters.exposure }}
        network: ${{ parameters.network }}
        # The form sends an untouched list as empty, which would override a backup's.
        # Without the else, it would become an empty string, which is no list.
        addons: ${{ parameters.addons if parameters.addons | length else undefined }}
        addonValues: ${{ secrets.addonValues or '' }}
        access: ${{ parameters.access if parameters.access | length else undefined }}
        backup: ${{ parameters.backup }}
        # A box that was ticked and unticked is sent as false, which alone asks for no backup.
        fromBackup: ${{ parameters.fromBackup if parameters.fromBackup.id or parameters.fromBackup.keepIdentity else undefined }}
        deletionProtection: ${{ parameters.deletionProtection }}
        ttl: ${{ parameters.ttl }}
        preferShared: true
        defaultWorkers: 1
        # A large backup takes long to load.
        timeout: ${{ '1h' if parameters.fromBackup.id else '10m' }}
        # Not in the form, but a task that is started through the API may give them.
        expiresAt: ${{ parameters.expiresAt }}
        sleeping: ${{ parameters.sleeping }}

  output:
    name: ${{ steps.create.output.name }}
    entityRef: ${{ steps.create.output.entityRef }}
    endpoint: ${{ steps.create.output.endpoint }}
    links:
      - title: Open the cluster
        icon: catalog
        entityRef: ${{ steps.create.output.entityRef }}
