apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: edge-cluster
  title: Edge Cluster
  description: Gives a team its own k3s or Kubernetes cluster from Backstage.
  annotations:
    backstage.io/techdocs-ref: dir:.
spec:
  type: library
  lifecycle: experimental
  owner: group:default/platform
