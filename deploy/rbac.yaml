# What the backend needs on a host. For a Backstage that runs on the host,
# change the subjects to its own service account. admission-policy.yaml keeps
# these rights to the backend's own namespaces.
apiVersion: v1
kind: Namespace
metadata:
  name: edge-cluster-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: edge-cluster
  namespace: edge-cluster-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: edge-cluster
rules:
  # Tenants' namespaces have random names, so these cannot be granted for each one.
  - apiGroups: ['']
    resources: [namespaces, secrets, services]
    verbs: [get, list, watch, create, patch]
  - apiGroups: ['']
    resources: [namespaces, services]
    verbs: [delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  # To replace pods one at a time, to grow and remove their volumes, and to fill one from a backup.
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch, create, delete]
  - apiGroups: ['']
    resources: [persistentvolumeclaims]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch, create, patch, delete]
  # To keep tenants apart.
  - apiGroups: ['']
    resources: [resourcequotas, limitranges]
    verbs: [list, watch, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list, watch, create, patch, delete]
  # Helm runs as Jobs.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, create, delete]
  # To say why a cluster is not Ready, and to see that its volumes are gone.
  - apiGroups: ['']
    resources: [events, persistentvolumes]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get, list]
  # To refuse ranges that the host uses, and to close them to clusters.
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  # For that too, for the host's checks, and for NodePort exposure without exposure.nodeAddress.
  - apiGroups: ['']
    resources: [nodes]
    verbs: [list, watch]
  # To close the host's API to clusters.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    resourceNames: [kubernetes]
    verbs: [get]
  # For datastores, and for tenants that the backend cannot dial. A WebSocket opens with GET.
  - apiGroups: ['']
    resources: [pods/portforward]
    verbs: [get, create]
  # For shared nodes: to give each cluster's syncer an account, and its role in that cluster's second namespace.
  - apiGroups: ['']
    resources: [serviceaccounts]
    resourceNames: [syncer]
    verbs: [get, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: [syncer]
    verbs: [get, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [edge-cluster-syncer]
    verbs: [get, bind]
  # To show the URLs of clusters with shared nodes.
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways]
    verbs: [get]
  # Not needed with applyCrd: false.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [edgeclusters.edgecluster.dev]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: edge-cluster
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edge-cluster
subjects:
  - kind: ServiceAccount
    name: edge-cluster
    namespace: edge-cluster-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: edge-cluster
  namespace: edge-cluster-system
rules:
  - apiGroups: [edgecluster.dev]
    resources: [edgeclusters]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [edgecluster.dev]
    resources: [edgeclusters/status]
    verbs: [patch]
  # To record who changed a cluster.
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: edge-cluster
  namespace: edge-cluster-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: edge-cluster
subjects:
  - kind: ServiceAccount
    name: edge-cluster
    namespace: edge-cluster-system
---
# What a cluster's syncer may do in the namespace of that cluster's pods. Keep its name, and never bind it
# for the whole host. It has no endpoints, with which a Service could lead to another tenant, and no accounts.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: edge-cluster-syncer
rules:
  - apiGroups: ['']
    resources: [pods, secrets, configmaps, services, persistentvolumeclaims]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
  - apiGroups: ['']
    resources: [pods/exec, pods/attach, pods/portforward]
    verbs: [get, create]
  - apiGroups: ['']
    resources: [pods/ephemeralcontainers]
    verbs: [get, update, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ['']
    resources: [events]
    verbs: [list, watch]
