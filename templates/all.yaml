apiVersion: backstage.io/v1alpha1
kind: Location
metadata:
  name: edge-cluster-templates
spec:
  targets:
    - ./create.yaml
    - ./delete.yaml
    - ./store.yaml
    - ./preview.yaml
    - ./restore.yaml
