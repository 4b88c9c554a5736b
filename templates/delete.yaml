apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: edge-cluster-delete
  title: Delete a cluster
  description: Delete a Kubernetes cluster, with all its data.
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
          description: The cluster to delete. Its workloads and volumes go with it, for good.
          ui:autofocus: true

  steps:
    - id: delete
      name: Delete the cluster
      action: edgeCluster:delete
      input:
        name: ${{ parameters.name }}

  output:
    name: ${{ steps.delete.output.name }}
    text:
      - title: Result
        content: >-
          ${{ "Cluster " + parameters.name + " is gone." if steps.delete.output.id
          else "There was no cluster named " + parameters.name + "." }}
