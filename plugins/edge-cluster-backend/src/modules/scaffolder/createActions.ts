import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { applyAction } from './applyAction';
import { backupAction } from './backupAction';
import { createClusterAction } from './createClusterAction';
import { deleteClusterAction } from './deleteClusterAction';
import { helmInstallAction } from './helmInstallAction';
import { kubeconfigAction } from './kubeconfigAction';
import { moveClusterAction } from './moveClusterAction';
import { restoreClusterAction } from './restoreClusterAction';
import { rotateKeysAction } from './rotateKeysAction';
import { updateClusterAction } from './updateClusterAction';
import { upgradeDeviceAction } from './upgradeDeviceAction';
import { waitForClusterAction } from './waitForClusterAction';

export function createActions(services: ActionServices): TemplateAction[] {
  return [
    createClusterAction,
    updateClusterAction,
    deleteClusterAction,
    waitForClusterAction,
    kubeconfigAction,
    applyAction,
    helmInstallAction,
    backupAction,
    restoreClusterAction,
    moveClusterAction,
    rotateKeysAction,
    upgradeDeviceAction,
  ].map(action => action(services));
}
