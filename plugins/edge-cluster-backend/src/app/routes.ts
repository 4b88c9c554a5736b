import { BACKUP_ROUTES } from '../features/backups/backupRoutes';
import { CLUSTER_ROUTES } from '../features/clusters/clusterRoutes';
import { DEPLOY_ROUTES } from '../features/deploy/deployRoutes';
import { DETAIL_ROUTES } from '../features/views/detailRoutes';
import { DEVICE_ROUTES } from '../features/nodes/deviceRoutes';
import { FLEET_ROUTES } from '../features/views/fleetRoutes';
import { KUBECONFIG_ROUTES } from '../features/access/kubeconfigRoutes';
import type { Route } from '../api/routing/Route';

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
