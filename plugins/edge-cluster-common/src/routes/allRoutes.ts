import { ACCESS_ROUTES } from './access';
import { BACKUP_ROUTES } from './backups';
import { CLUSTER_ROUTES } from './clusters';
import { DEPLOY_ROUTES } from './deploy';
import { HOST_ROUTES } from './hosts';
import { NODE_ROUTES } from './nodes';
import { VIEW_ROUTES } from './views';

/** Every route of the REST API. @internal */
export const ROUTES = {
  ...CLUSTER_ROUTES,
  ...VIEW_ROUTES,
  ...HOST_ROUTES,
  ...ACCESS_ROUTES,
  ...NODE_ROUTES,
  ...DEPLOY_ROUTES,
  ...BACKUP_ROUTES,
};
