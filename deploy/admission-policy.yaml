# Keeps the backend's writes to its own namespaces, which RBAC cannot do.
# If you changed the account or the namespace in rbac.yaml, change them here too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: edge-cluster
spec:
  failurePolicy: Fail
  matchConstraints:
    # All that the ClusterRole may write, but for the CRD, which it names.
    resourceRules:
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [CREATE, UPDATE, DELETE]
        resources:
          [
            namespaces,
            secrets,
            services,
            serviceaccounts,
            resourcequotas,
            limitranges,
            pods,
            persistentvolumeclaims,
          ]
      - apiGroups: [apps, batch, networking.k8s.io, policy]
        apiVersions: ['*']
        operations: [CREATE, UPDATE, DELETE]
        resources: [statefulsets, jobs, networkpolicies, poddisruptionbudgets]
      # For syncers, and for openshift.yaml.
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: [rolebindings]
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [CONNECT]
        resources: [pods/portforward]
  matchConditions:
    - name: backend
      expression: >-
        request.userInfo.username == 'system:serviceaccount:edge-cluster-system:edge-cluster'
  variables:
    - name: isNamespace
      expression: request.resource.resource == 'namespaces'
    # A namespace is judged both before and after a change, so the backend cannot label one as its own.
    - name: namespaces
      expression: >-
        variables.isNamespace
        ? [dyn(oldObject), dyn(object)].filter(ns, ns != null)
        : [dyn(namespaceObject)]
    # An annotation lets the backend put back a label that someone has removed.
    - name: inCluster
      expression: >-
        variables.namespaces.all(ns,
        ns.metadata.name.matches('^ec-[0-9a-f]{12}(-pods)?$') && (
        ns.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'edge-cluster' ||
        variables.isNamespace && ['edgecluster.dev/owner-uid', 'edgecluster.dev/pods-of'].exists(key,
        ns.metadata.?annotations[?key].hasValue())))
    # The backend may make the system namespace, but not change or delete it.
    - name: inSystem
      expression: >-
        (!variables.isNamespace || request.operation == 'CREATE') &&
        variables.namespaces.all(ns, ns.metadata.name == 'edge-cluster-system')
    # Only credential-namespace.yaml gives the right to delete Secrets, so that right marks a namespace as opened.
    # A Secret is judged both before and after a change, so the backend cannot mark one as its own.
    - name: isCredential
      expression: >-
        request.resource.resource == 'secrets' &&
        [dyn(oldObject), dyn(object)].all(secret, secret == null ||
        secret.metadata.name.startsWith('edge-cluster.') && secret.type == 'Opaque' &&
        secret.metadata.?annotations[?'edgecluster.dev/credential-of'].hasValue()) &&
        authorizer.group('').resource('secrets').namespace(request.namespace).check('delete').allowed()
  validations:
    - expression: variables.inCluster || variables.inSystem || variables.isCredential
      reason: Forbidden
      message: Edge Cluster may write only in its system namespace and in those that it made for clusters, and its own Secrets in namespaces that are opened for credentials
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: edge-cluster
spec:
  policyName: edge-cluster
  validationActions: [Deny]
---
# Holds each cluster's syncer to what a tenant may have, even if the syncer has a fault.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: edge-cluster-syncer
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: ['', networking.k8s.io, gateway.networking.k8s.io]
        apiVersions: ['*']
        operations: [CREATE, UPDATE, DELETE]
        resources:
          [
            pods,
            secrets,
            configmaps,
            services,
            persistentvolumeclaims,
            networkpolicies,
            httproutes,
          ]
  matchConditions:
    - name: syncer
      expression: >-
        request.userInfo.username.matches('^system:serviceaccount:ec-[0-9a-f]{12}:syncer$')
  variables:
    - name: clusterId
      expression: request.userInfo.username.split(':')[2].substring(3)
    # The resource whose new content there is to judge.
    - name: written
      expression: "request.operation == 'DELETE' ? '' : request.resource.resource"
    - name: created
      expression: "request.operation == 'CREATE' ? request.resource.resource : ''"
    - name: spec
      expression: dyn(object).spec
  validations:
    - expression: request.namespace == 'ec-' + variables.clusterId + '-pods'
      reason: Forbidden
      message: A syncer may write only in the namespace of its cluster's pods
    - expression: >-
        [dyn(oldObject), dyn(object)].all(each, each == null ||
        each.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') != 'edge-cluster')
      reason: Forbidden
      message: A syncer may not change the backend's objects, or use its label
    - expression: >-
        variables.written != 'services' ||
        variables.spec.type == 'ClusterIP' && variables.spec.?externalIPs.orValue([]).size() == 0
      reason: Forbidden
      message: A syncer may make only ClusterIP Services without external IPs
    - expression: variables.created != 'pods' || variables.spec.?nodeName.orValue('') == ''
      reason: Forbidden
      message: A syncer may not choose a pod's node
    - expression: >-
        variables.created != 'persistentvolumeclaims' || variables.spec.?volumeName.orValue('') == ''
      reason: Forbidden
      message: A syncer may not choose a claim's volume
    - expression: >-
        variables.written != 'secrets' || dyn(object).type != 'kubernetes.io/service-account-token'
      reason: Forbidden
      message: A syncer may not ask for a token of the host
    # A route without a hostname would get every name of the gateway.
    - expression: >-
        variables.written != 'httproutes' ||
        variables.spec.?hostnames.orValue([]).size() > 0 &&
        variables.spec.hostnames.all(name, name.split('.')[0].endsWith('-' + variables.clusterId))
      reason: Forbidden
      message: A syncer's route needs hostnames whose first label ends with its cluster's id
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: edge-cluster-syncer
spec:
  policyName: edge-cluster-syncer
  validationActions: [Deny]
---
# The host writes its default priority class into each pod, so this rule must look at the classes.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: edge-cluster-syncer-priority
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
  matchConstraints:
    resourceRules:
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [CREATE]
        resources: [pods]
    # The host looks up the classes before it tests matchConditions, so other pods are left out here.
    namespaceSelector:
      matchLabels:
        app.kubernetes.io/managed-by: edge-cluster
        pod-security.kubernetes.io/enforce: baseline
  matchConditions:
    - name: syncer
      expression: >-
        request.userInfo.username.matches('^system:serviceaccount:ec-[0-9a-f]{12}:syncer$')
  validations:
    - expression: >-
        object.spec.?priorityClassName.orValue('') != params.metadata.name ||
        params.?globalDefault.orValue(false)
      reason: Forbidden
      message: A syncer may not choose a pod's priority class
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: edge-cluster-syncer-priority
spec:
  policyName: edge-cluster-syncer-priority
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
---
# Makes deletionProtection hold for everyone, kubectl included.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: edge-cluster-deletion-protection
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [edgecluster.dev]
        apiVersions: ['*']
        operations: [DELETE]
        resources: [edgeclusters]
  validations:
    # The backend keeps every cluster whose object goes with the system namespace.
    - expression: >-
        oldObject.?spec.?deletionProtection.orValue(false) != true ||
        has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: The cluster is protected from deletion. Set spec.deletionProtection to false first.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: edge-cluster-deletion-protection
spec:
  policyName: edge-cluster-deletion-protection
  validationActions: [Deny]
