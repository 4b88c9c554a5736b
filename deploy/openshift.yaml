# For worker pods on OpenShift, after rbac.yaml and admission-policy.yaml. It lets the backend
# allow privileged pods in the namespace of a cluster that has workers, and in no other.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: edge-cluster-openshift
rules:
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: [worker]
    verbs: [get, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: ['system:openshift:scc:privileged']
    verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: edge-cluster-openshift
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edge-cluster-openshift
subjects:
  - kind: ServiceAccount
    name: edge-cluster
    namespace: edge-cluster-system
