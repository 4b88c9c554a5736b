import { createApp } from '@backstage/frontend-defaults';
import notificationsPlugin from '@backstage/plugin-notifications/alpha';
import orgPlugin from '@backstage/plugin-org/alpha';
import scaffolderPlugin from '@backstage/plugin-scaffolder/alpha';
import signalsPlugin from '@backstage/plugin-signals/alpha';
import userSettingsPlugin from '@backstage/plugin-user-settings/alpha';
import edgeClusterPlugin from '@edge-cluster/backstage-plugin-edge-cluster/alpha';
import { catalogAsHome } from './catalogAsHome';
import { sidebarModule } from './sidebarModule';

export const app = createApp({
  features: [
    catalogAsHome,
    scaffolderPlugin,
    orgPlugin,
    notificationsPlugin,
    signalsPlugin,
    userSettingsPlugin,
    edgeClusterPlugin,
    sidebarModule,
  ],
});
