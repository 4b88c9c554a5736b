import type { Mode, Step } from '../engine/Step';
import { accessStep, credentialsStep } from '../features/access';
import {
  backupWaitStep,
  createBackupSourceStep,
  createOperationStep,
  operationMode,
} from '../features/backups';
import { sleepStep } from '../features/clusters';
import {
  bootstrapStep,
  controllersStep,
  datastoreStep,
  endpointStep,
  hostRoomStep,
  identityStep,
  namespaceStep,
  serverStep,
} from '../features/controlplane';
import { createAddonsStep } from '../features/deploy';
import {
  deviceUpgradesStep,
  failOverStep,
  syncerStep,
  systemPodsStep,
  tunnelStep,
  workersStep,
} from '../features/nodes';
import { type EdgeCluster, isAsleep } from '../model/EdgeCluster';
import { runningBackup } from '../model/operations';
import type { ControllerParts } from './ControllerParts';

/** The steps of a reconcile, in the order in which they run. Each leader of a host makes its own list. */
export function createPipeline({
  host,
  settings,
  reader,
  store,
}: ControllerParts): Step[] {
  return [
    createBackupSourceStep(store),
    namespaceStep,
    identityStep,
    endpointStep,
    sleepStep,
    hostRoomStep,
    datastoreStep,
    serverStep,
    syncerStep,
    accessStep,
    bootstrapStep,
    workersStep,
    tunnelStep,
    createAddonsStep(host, settings, reader),
    controllersStep,
    systemPodsStep,
    failOverStep,
    credentialsStep,
    deviceUpgradesStep,
    backupWaitStep,
    createOperationStep(store),
  ];
}

export function modeOf(cluster: EdgeCluster): Mode {
  // A cluster falls asleep only once its running backup is done.
  const sleepsNow = isAsleep(cluster) && !runningBackup(cluster);
  return operationMode(cluster) ?? (sleepsNow ? 'Asleep' : 'Running');
}
