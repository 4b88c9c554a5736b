export { BackupStore } from '../../../../plugins/edge-cluster-backend/src/backups/BackupStore';
export { ObjectStore } from '../../../../plugins/edge-cluster-backend/src/backups/ObjectStore';
export {
  manifestKey,
  snapshotKey,
} from '../../../../plugins/edge-cluster-backend/src/backups/objectKeys';
export { ClusterWriter } from '../../../../plugins/edge-cluster-backend/src/controller/ClusterWriter';
export { LeaderLease } from '../../../../plugins/edge-cluster-backend/src/controller/LeaderLease';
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
