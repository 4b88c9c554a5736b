import {
  backupSchema,
  clusterRequestSchema,
  clusterSpecSchema,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { optionalFlag } from '../../util/optionalFields';
import { clusterViewSchema, nameField, toClusterView } from './clusterViews';
import { registerAction, type McpServices } from './registerAction';
import { toZod3 } from './toZod3';

type Addons = NonNullable<Cluster['addons']>;

const dryRun = optionalFlag(
  'Check everything and answer as usual, but change nothing.',
);

const targetSchema = z.strictObject({ ...nameField, dryRun });

const updateOptionsSchema = targetSchema.extend({
  acceptLoss: optionalFlag(
    'Go ahead although volumes, devices or the cluster would be lost. Set it only once the user has agreed to the losses that a refusal names.',
  ),
  ifMatch: z
    .string()
    .min(1)
    .max(200)
    .regex(/^[ -~]*$/, 'must be the etag of a cluster')
    .optional()
    .describe(
      'The etag that get-cluster gave. The update is refused if the cluster has been changed since. Give it when replacing addons or access.',
    ),
});

const changeableFields = clusterRequestSchema
  .omit({ host: true, distribution: true, network: true, fromBackup: true })
  .partial();

/** Keeps each add-on's values. An MCP client never sees them, so it cannot send them back with a changed list. */
function keepValues(wanted: Addons, present: Addons = []): Addons {
  return wanted.map(({ name, values }) => ({
    name,
    values: values ?? present.find(addon => addon.name === name)?.values,
  }));
}

export function registerWriteActions(services: McpServices): void {
  const { api } = services;

  registerAction(services, {
    name: 'create-cluster',
    title: 'Create a cluster',
    description:
      'Starts creating a Kubernetes cluster. Only name and owner are required, and it has no nodes unless workers is given. Poll get-cluster until status.phase is Ready.',
    attributes: { readOnly: false, destructive: false, idempotent: false },
    input: clusterRequestSchema.extend({ dryRun }),
    output: clusterViewSchema,
    perform: async ({ dryRun: isDry, ...request }, asCaller) =>
      toClusterView(
        await api.createCluster(request, { ...asCaller, dryRun: isDry }),
      ),
  });

  registerAction(services, {
    name: 'update-cluster',
    title: 'Update a cluster',
    description:
      'Starts changing a cluster: scale, upgrade, sleep, wake, expiry, add-ons or access. Fields that are left out stay, and null resets one. addons and access each replace the whole list, but an add-on that is given without values keeps those it has. A change that would lose data is refused, with a list of the losses.',
    // Setting an expiry leads to a deletion, and each repeat of a ttl moves the expiry.
    attributes: { readOnly: false, destructive: true, idempotent: false },
    // The other fields are a merge patch, which only the REST API can validate.
    input: updateOptionsSchema
      .extend({ addons: clusterSpecSchema.shape.addons.nullable() })
      .loose(),
    shownInput: toZod3(changeableFields, 'patch').merge(
      toZod3(updateOptionsSchema, 'input'),
    ),
    output: clusterViewSchema,
    async perform(
      { name, dryRun: isDry, acceptLoss, ifMatch, ...patch },
      asCaller,
    ) {
      const read = patch.addons && (await api.getCluster(name, asCaller));
      const addons = patch.addons && keepValues(patch.addons, read?.addons);
      return toClusterView(
        await api.updateCluster(
          name,
          { ...patch, addons },
          {
            ...asCaller,
            dryRun: isDry,
            acceptLoss,
            ifMatch: ifMatch ?? read?.etag,
          },
        ),
      );
    },
  });

  registerAction(services, {
    name: 'back-up-cluster',
    title: 'Back up a cluster',
    description:
      "Starts a backup of a running cluster's datastore, settings and identity, but not of workloads' volumes. Poll list-backups until its phase is Completed.",
    attributes: { readOnly: false, destructive: false, idempotent: false },
    input: targetSchema,
    output: backupSchema,
    perform: (input, asCaller) =>
      api.createBackup(input.name, { ...asCaller, dryRun: input.dryRun }),
  });

  registerAction(services, {
    name: 'delete-cluster',
    title: 'Delete a cluster',
    description:
      'Starts deleting a cluster with all its data. A last backup of its datastore, but not of the volumes of workloads, is taken first where that can be done, and lapses after some days. safetyBackup in the result, also of a dry run, says whether there will be one. It is done once get-cluster no longer finds it.',
    attributes: { readOnly: false, destructive: true, idempotent: true },
    input: targetSchema.extend({
      id: z
        .string()
        .min(1)
        .optional()
        .describe('Delete only if the cluster of that name has this id.'),
    }),
    output: clusterViewSchema,
    perform: async ({ name, ...options }, asCaller) =>
      toClusterView(await api.deleteCluster(name, { ...options, ...asCaller })),
  });
}
