import type { Mode, Step } from '../engine/Step';
import { accessStep } from '../features/access/enforcement/accessStep';
import {
  createOperationStep,
  operationMode,
} from '../features/backups/operations/operationStep';
import { createBackupSourceStep } from '../features/backups/restore/backupSourceStep';
import { backupWaitStep } from '../features/backups/runs/backupWaitStep';
import { sleepStep } from '../features/clusters/lifecycle/sleepStep';
import { bootstrapStep } from '../features/controlplane/bootstrapStep';
import { hostRoomStep } from '../features/controlplane/capacity/hostRoomStep';
import { datastoreStep } from '../features/controlplane/datastore/datastoreStep';
import { endpointStep } from '../features/controlplane/exposure/endpointStep';
import { identityStep } from '../features/controlplane/identityStep';
import { namespaceStep } from '../features/controlplane/namespace/namespaceStep';
import { controllersStep } from '../features/controlplane/servers/controllersStep';
import { serverStep } from '../features/controlplane/servers/serverStep';
import { createAddonsStep } from '../features/deploy/addons/addonsStep';
import { systemPodsStep } from '../features/nodes/systemPodsStep';
import { workersStep } from '../features/nodes/workers/workersStep';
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
    accessStep,
    bootstrapStep,
    workersStep,
    createAddonsStep(host, settings, reader),
    controllersStep,
    systemPodsStep,
    backupWaitStep,
    createOperationStep(store),
  ];
}

export function modeOf(cluster: EdgeCluster): Mode {
  // A cluster falls asleep only once its running backup is done.
  const sleepsNow = isAsleep(cluster) && !runningBackup(cluster);
  return operationMode(cluster) ?? (sleepsNow ? 'Asleep' : 'Running');
}
