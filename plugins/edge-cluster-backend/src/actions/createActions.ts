import type { TemplateAction } from '@backstage/plugin-scaffolder-node';
import type { ActionServices } from './ActionRun';
import { createClusterAction } from './createClusterAction';
import { deleteClusterAction } from './deleteClusterAction';
import { updateClusterAction } from './updateClusterAction';
import { waitForClusterAction } from './waitForClusterAction';

export function createActions(services: ActionServices): TemplateAction[] {
  return [
    createClusterAction(services),
    updateClusterAction(services),
    deleteClusterAction(services),
    waitForClusterAction(services),
  ];
}
