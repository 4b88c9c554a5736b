import { BACKUP_ROUTES } from './backupRoutes';
import { CLUSTER_ROUTES } from './clusterRoutes';
import { DEPLOY_ROUTES } from './deployRoutes';
import { DETAIL_ROUTES } from './detailRoutes';
import { DEVICE_ROUTES } from './deviceRoutes';
import { FLEET_ROUTES } from './fleetRoutes';
import { KUBECONFIG_ROUTES } from './kubeconfigRoutes';
import type { Route } from './Route';

/** Both the router and the OpenAPI file are made from this list. */
export const ROUTES: Route[] = [
  ...CLUSTER_ROUTES,
  ...FLEET_ROUTES,
  ...DETAIL_ROUTES,
  ...KUBECONFIG_ROUTES,
  ...DEVICE_ROUTES,
  ...DEPLOY_ROUTES,
  ...BACKUP_ROUTES,
];
