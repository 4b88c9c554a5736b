apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: edge-cluster-delete
  title: Delete a cluster
  description: Delete a Kubernetes cluster. With a backup store, a last backup can bring it back.
  tags: [kubernetes]
spec:
  owner: group:default/platform
  type: kubernetes-cluster
  EXPERIMENTAL_recovery:
    EXPERIMENTAL_strategy: startOver
  presentation:
    buttonLabels:
      createButtonText: Delete

  parameters:
    - title: Cluster
      required: [name]
      properties:
        name:
          title: Name
          type: string
          description: The cluster to delete. Its workloads and volumes go with it. A backup holds its objects, but not its workloads' volumes.
          ui:autofocus: true
          ui:field: EdgeClusterPicker
          ui:options: { action: delete }
        backUpFirst:
          title: Take a last backup, if there is a store and its datastore works
          type: boolean
          default: true
          ui:backstage:
            review:
              name: Back up first

  steps:
    - id: delete
      name: Delete the cluster
      action: edgeCluster:delete
      input:
        name: ${{ parameters.name }}
        skipBackup: ${{ parameters.backUpFirst === false }}

  output:
    name: ${{ steps.delete.output.name }}
    text:
      - title: Result
        content: >-
          ${{ "Cluster " + parameters.name + " is gone." if steps.delete.output.id
          else "There was no cluster named " + parameters.name + "." }}
