import type { Manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';

/** Who the API server is to a kubelet. */
export const KUBELET_CLIENT_NAME = 'kube-apiserver-kubelet-client';

/** Lets a bootstrap token be traded for a node's certificate, a node renew it, and the API server call kubelets. */
export function nodeRbac(): Manifest[] {
  const csr = 'system:certificates.k8s.io:certificatesigningrequests';
  const joiners = { kind: 'Group', name: 'system:bootstrappers' };
  const nodes = { kind: 'Group', name: 'system:nodes' };
  return [
    clusterRoleBinding(
      { name: 'edge-cluster:request-node-certificate' },
      'system:node-bootstrapper',
      joiners,
    ),
    clusterRoleBinding(
      { name: 'edge-cluster:approve-node-certificate' },
      `${csr}:nodeclient`,
      joiners,
    ),
    clusterRoleBinding(
      { name: 'edge-cluster:renew-node-certificate' },
      `${csr}:selfnodeclient`,
      nodes,
    ),
    clusterRoleBinding(
      { name: 'edge-cluster:call-kubelets' },
      'system:kubelet-api-admin',
      { kind: 'User', name: KUBELET_CLIENT_NAME },
    ),
  ];
}
