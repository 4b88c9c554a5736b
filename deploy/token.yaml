# For a backend outside the host, after rbac.yaml. The host fills in a token that lasts until this Secret is deleted.
apiVersion: v1
kind: Secret
metadata:
  name: edge-cluster-token
  namespace: edge-cluster-system
  annotations:
    kubernetes.io/service-account.name: edge-cluster
type: kubernetes.io/service-account-token
