import {
  createExternalRouteRef,
  createRouteRef,
} from '@backstage/core-plugin-api';

export const fleetRouteRef = createRouteRef({ id: 'edge-cluster:fleet' });

/** The scaffolder's form for one template. */
export const templateRouteRef = createExternalRouteRef({
  id: 'edge-cluster:template',
  optional: true,
  params: ['namespace', 'templateName'],
  defaultTarget: 'scaffolder.selectedTemplate',
});
