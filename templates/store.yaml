apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: edge-cluster-store
  title: Store with devices
  description: Create a cluster for one site, whose nodes are the devices there.
  tags: [kubernetes]
spec:
  owner: group:default/platform
  type: kubernetes-cluster
  EXPERIMENTAL_recovery:
    EXPERIMENTAL_strategy: startOver

  parameters:
    - title: Store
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
          description: Where the store is, and what runs there.
          maxLength: 1000
      errorMessage:
        properties:
          name: Use up to 63 lower-case letters, digits and hyphens, starting and ending with a letter or digit

    - title: Options
      description: Leave a field empty to get the platform team's default.
      properties:
        host:
          title: Host
          type: string
          description: The cluster that runs the control plane. The devices must be able to reach it.
          ui:field: EdgeClusterHost
          ui:options:
            checkAs: host
            # What the step below adds to the request, for the form's dry run.
            checkWith: { distribution: k3s, workers: { count: 0 } }
        version:
          title: Version
          type: string
          ui:field: EdgeClusterVersion
          ui:options: { checkAs: version, distribution: k3s }
        profile:
          title: Profile
          type: string
          ui:field: EdgeClusterProfile
          ui:options: { checkAs: profile }
        hostname:
          title: Hostname
          type: string
          description: A name for the API, so that devices outlast a change of its address. You point its DNS record.
          ui:field: EdgeClusterInput
          ui:options: { checkAs: exposure.hostname }
        addons:
          title: Add-ons
          type: array
          description: They start once a device has joined. Their values are kept out of the task's parameters.
          ui:field: EdgeClusterAddons
          ui:options: { distribution: k3s, checkAs: addons }
          items:
            type: object
            required: [name]
            # Anyone can read parameters, so the values go in the secret addonValues.
            additionalProperties: false
            properties:
              name: { type: string }
        backupSchedule:
          title: Backup schedule
          type: string
          description: Empty means daily. Or never, @weekly, or five cron fields such as 0 3 * * 0 for 03:00 each Sunday. Times are in UTC, unless you begin with a zone, as in CRON_TZ=Europe/Oslo 0 3 * * 0. It needs a backup store from the platform team.
          maxLength: 100
          ui:field: EdgeClusterInput
          ui:options: { checkAs: backup.schedule }
        deletionProtection:
          title: Refuse to delete the cluster until this is turned off
          type: boolean
          ui:backstage:
            review:
              name: Deletion protection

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
        labels: { purpose: store }
        host: ${{ parameters.host }}
        # Its tunnel reaches devices behind NAT.
        distribution: k3s
        version: ${{ parameters.version }}
        profile: ${{ parameters.profile }}
        # Devices usually cannot route to worker pods, and cannot join a cluster with shared nodes.
        workers: { count: 0 }
        exposure:
          hostname: ${{ parameters.hostname }}
        addons: ${{ parameters.addons if parameters.addons | length else undefined }}
        addonValues: ${{ secrets.addonValues or '' }}
        backup:
          schedule: ${{ parameters.backupSchedule }}
        deletionProtection: ${{ parameters.deletionProtection }}

  output:
    name: ${{ steps.create.output.name }}
    entityRef: ${{ steps.create.output.entityRef }}
    endpoint: ${{ steps.create.output.endpoint }}
    links:
      - title: Open the cluster
        icon: catalog
        entityRef: ${{ steps.create.output.entityRef }}
    text:
      # A join token is a credential, and a task's output is stored.
      - title: Add the devices
        content: Open the cluster, choose **Add device** on its Nodes tab, and run the command as root on each device.
