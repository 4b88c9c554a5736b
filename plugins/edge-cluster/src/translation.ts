import {
  createTranslationRef,
  type TranslationFunction,
  useTranslationRef,
} from '@backstage/core-plugin-api/alpha';
import { EDGE_CLUSTER_PLUGIN_ID } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { backupsMessages } from './messages/backups';
import { controlsMessages } from './messages/controls';
import { deployMessages } from './messages/deploy';
import { devicesMessages } from './messages/devices';
import { fieldsMessages } from './messages/fields';
import { fleetMessages } from './messages/fleet';
import { kubeconfigMessages } from './messages/kubeconfig';
import { offboardingMessages } from './messages/offboarding';
import { overviewMessages } from './messages/overview';
import { resourcesMessages } from './messages/resources';
import { sharedMessages } from './messages/shared';

/** All text of the plugin, but for what the backend and Kubernetes report. @public */
export const edgeClusterTranslationRef = createTranslationRef({
  id: EDGE_CLUSTER_PLUGIN_ID,
  messages: {
    ...backupsMessages,
    ...controlsMessages,
    ...deployMessages,
    ...devicesMessages,
    ...fieldsMessages,
    ...fleetMessages,
    ...kubeconfigMessages,
    ...offboardingMessages,
    ...overviewMessages,
    ...resourcesMessages,
    ...sharedMessages,
  },
});

export function useTranslation(): {
  t: TranslationFunction<(typeof edgeClusterTranslationRef)['T']>;
} {
  return useTranslationRef(edgeClusterTranslationRef);
}
