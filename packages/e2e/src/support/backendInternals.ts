export { BackupStore } from '../../../../plugins/edge-cluster-backend/src/features/backups/store/BackupStore';
export { ObjectStore } from '../../../../plugins/edge-cluster-backend/src/features/backups/store/ObjectStore';
export {
  manifestKey,
  snapshotKey,
} from '../../../../plugins/edge-cluster-backend/src/features/backups/store/objectKeys';
export { ClusterWriter } from '../../../../plugins/edge-cluster-backend/src/engine/ClusterWriter';
export { LeaderLease } from '../../../../plugins/edge-cluster-backend/src/engine/LeaderLease';
export { KubeClient } from '../../../../plugins/edge-cluster-backend/src/kube/KubeClient';
export { ObjectCache } from '../../../../plugins/edge-cluster-backend/src/kube/ObjectCache';
export {
  Kinds,
  type Stored,
} from '../../../../plugins/edge-cluster-backend/src/kube/objects';
export {
  createCertificateAuthority,
  issueCertificate,
} from '../../../../plugins/edge-cluster-backend/src/pki/certificates';
export { readIdentity } from '../../../../plugins/edge-cluster-backend/src/pki/identity';
export { podNamespaceOf } from '../../../../plugins/edge-cluster-backend/src/model/EdgeCluster';
export { clearAddresses } from '../../../../plugins/edge-cluster-backend/src/features/nodes/workers/staleAddresses';
export { Datastore } from '../../../../plugins/edge-cluster-backend/src/features/controlplane/datastore/Datastore';
