import { ACCESS_ROUTES } from './access';
import { BACKUP_ROUTES } from './backups';
import { CLUSTER_ROUTES } from './clusters';
import { FLEET_ROUTES } from './fleet';
import { DEVICE_UPGRADE_ROUTES } from './deviceUpgrades';
import { HOST_ROUTES } from './hosts';
import { MANIFEST_ROUTES } from './manifests';
import { NODE_ROUTES } from './nodes';
import { RELEASE_ROUTES } from './releases';
import { URL_ROUTES } from './urls';
import { VIEW_ROUTES } from './views';

/** Every route of the REST API. @internal */
export const ROUTES = {
  ...CLUSTER_ROUTES,
  ...VIEW_ROUTES,
  ...FLEET_ROUTES,
  ...URL_ROUTES,
  ...HOST_ROUTES,
  ...ACCESS_ROUTES,
  ...NODE_ROUTES,
  ...DEVICE_UPGRADE_ROUTES,
  ...MANIFEST_ROUTES,
  ...RELEASE_ROUTES,
  ...BACKUP_ROUTES,
};
