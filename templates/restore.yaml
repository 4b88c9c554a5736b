apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: edge-cluster-restore
  title: Restore from backup
  description: Replace a cluster's data with one of its own backups, or bring back a deleted cluster.
  tags: [kubernetes]
spec:
  owner: group:default/platform
  type: kubernetes-cluster
  EXPERIMENTAL_recovery:
    EXPERIMENTAL_strategy: startOver
  presentation:
    buttonLabels:
      createButtonText: Restore

  parameters:
    - title: Backup
      required: [name, backupId]
      properties:
        name:
          title: Name
          type: string
          description: A deleted cluster comes back. A running cluster's API goes down for a while, and every kubeconfig and join token is revoked.
          ui:autofocus: true
          ui:field: EdgeClusterPicker
          ui:options: { action: restore }
        backupId:
          title: Backup
          type: string
          description: It replaces the present data.
          ui:field: EdgeClusterBackup
        backUpFirst:
          title: Back up the present data first, if its datastore works
          type: boolean
          default: true
          ui:backstage:
            review:
              name: Back up first

  steps:
    - id: restore
      name: Restore the cluster
      action: edgeCluster:restore
      input:
        name: ${{ parameters.name }}
        backupId: ${{ parameters.backupId }}
        skipBackup: ${{ parameters.backUpFirst === false }}
        recoverIfDeleted: true
        timeout: 30m

  output:
    name: ${{ steps.restore.output.name }}
    entityRef: ${{ steps.restore.output.entityRef }}
    endpoint: ${{ steps.restore.output.endpoint }}
    links:
      - title: Open the cluster
        icon: catalog
        entityRef: ${{ steps.restore.output.entityRef }}
    backupId: ${{ steps.restore.output.safetyBackupId }}
