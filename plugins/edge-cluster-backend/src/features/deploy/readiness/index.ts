export { schedulingMsOf } from './Circumstances';
export { hasPods } from './NamespacePods';
export { Readiness, readStates } from './Readiness';
