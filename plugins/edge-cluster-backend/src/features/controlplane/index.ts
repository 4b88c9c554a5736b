export { bootstrapStep } from './bootstrapStep';
export { hostRoomStep } from './capacity/hostRoomStep';
export {
  type RoomNeed,
  isNewcomer,
  roomNeedIn,
  roomNeedOf,
} from './capacity/precedence';
export {
  type ClusterRecord,
  lastValidSpec,
  readRecord,
  saveRecord,
} from './clusterRecord';
export { NOT_NOW, settled } from './config/chooseConfig';
export { ConfigRollouts } from './config/ConfigRollouts';
export { configureCluster } from './config/configureCluster';
export { readOwnConfig } from './config/ownConfig';
export { Datastore, withLeader } from './datastore/Datastore';
export { DatastoreMember } from './datastore/DatastoreMember';
export { datastoreStep } from './datastore/datastoreStep';
export {
  type Kept,
  lastingKeys,
  nodeNames,
  removeNodesExcept,
  scrub,
} from './datastore/storedKeys';
export { endpointStep } from './exposure/endpointStep';
export { identityStep } from './identityStep';
export { namespaceStep } from './namespace/namespaceStep';
export { ensurePodNamespace } from './namespace/podNamespace';
export {
  MAX_HELM_RUNS,
  MAX_KUSTOMIZE_RUNS,
  MAX_SOURCE_PARTS,
} from './namespace/quota';
export { saveRotatedKeys } from './presentKeys';
export { controllersStep } from './servers/controllersStep';
export { serverStep } from './servers/serverStep';
export { startedVersion } from './servers/startedVersion';
export { replacePods } from './capacity/replacePods';
