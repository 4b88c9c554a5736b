import { z } from 'zod';

/** The list may grow, so treat a phase that you do not know as "not ready". @internal */
export const phaseSchema = z.enum([
  'Provisioning',
  'Ready',
  'Updating',
  'Degraded',
  'Sleeping',
  'Failed',
  'Deleting',
  'Unknown',
]);
/** @public */
export type Phase = z.infer<typeof phaseSchema>;

/** The conditions that stand for the parts of a cluster, in the order in which they come up. @internal */
export const CLUSTER_STAGES = [
  { type: 'NamespaceReady', title: 'Namespace' },
  { type: 'IdentityReady', title: 'Keys and certificates' },
  { type: 'EndpointReady', title: 'Address' },
  { type: 'DatastoreReady', title: 'Datastore' },
  { type: 'ServerReady', title: 'API server' },
  { type: 'ControllersReady', title: 'Controllers' },
  { type: 'AccessEnforced', title: 'Access' },
  { type: 'Bootstrapped', title: 'Bootstrap' },
  { type: 'AddonsReady', title: 'Add-ons' },
  { type: 'WorkersReady', title: 'Workers' },
  { type: 'SystemPodsReady', title: 'DNS and storage' },
] as const;
/** @internal */
export type StageType = (typeof CLUSTER_STAGES)[number]['type'];

/** The stages that each stage starts after, for drawing a timeline. A test keeps it in step with the backend. @internal */
export const STAGE_NEEDS: Readonly<Record<StageType, readonly StageType[]>> = {
  NamespaceReady: [],
  IdentityReady: ['NamespaceReady'],
  EndpointReady: ['NamespaceReady'],
  DatastoreReady: ['IdentityReady'],
  ServerReady: ['EndpointReady', 'DatastoreReady'],
  ControllersReady: ['ServerReady'],
  AccessEnforced: ['ServerReady'],
  Bootstrapped: ['ServerReady'],
  // Not the workers: an add-on may be the pod network that they wait for.
  AddonsReady: ['Bootstrapped'],
  WorkersReady: ['Bootstrapped'],
  SystemPodsReady: ['ControllersReady', 'WorkersReady'],
};

/** With shared nodes, this stage takes the place of the workers. @internal */
export const SYNCER_STAGE = {
  type: 'SyncerReady',
  title: 'Shared nodes',
  needs: ['IdentityReady', 'EndpointReady'],
} as const;

/** The stages to show for one cluster. @internal */
export function stagesOf(cluster: {
  workers: { shared?: boolean };
}): Array<(typeof CLUSTER_STAGES)[number] | typeof SYNCER_STAGE> {
  return CLUSTER_STAGES.map(stage =>
    cluster.workers.shared && stage.type === 'WorkersReady'
      ? SYNCER_STAGE
      : stage,
  );
}

export const timestampSchema = z.string().meta({ format: 'date-time' });

export const endOfSupportSchema = z
  .string()
  .meta({ format: 'date' })
  .optional()
  .describe(
    "The day on which Kubernetes' fixes for this minor version end, if it is known.",
  );

export const conditionSchema = z.object({
  type: z
    .string()
    .describe('Ready, Reconciling, Stalled, or one of the parts.'),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: timestampSchema,
  observedGeneration: z.int(),
});
/** @public */
export type Condition = z.infer<typeof conditionSchema>;

export const addonStatusSchema = z.object({
  name: z.string(),
  phase: z.enum([
    'Pending',
    'Installing',
    'Upgrading',
    'Installed',
    'Removing',
    'Failed',
  ]),
  message: z
    .string()
    .describe('What it waits for, or why it failed. Values are hidden.'),
  running: z
    .boolean()
    .describe('Whether all that it installed is ready, which takes a node.'),
  rollout: z
    .string()
    .optional()
    .describe(
      'Identifies the changed definition that it is being upgraded to.',
    ),
  halted: z
    .object({ rollout: z.string(), by: z.string() })
    .optional()
    .describe(
      'The upgrade that it waits for, and the id of the cluster whose failure has halted that.',
    ),
});
/** @internal */
export type AddonStatus = z.infer<typeof addonStatusSchema>;

const credentialStatusSchema = z.object({
  name: z.string(),
  phase: z
    .enum(['Current', 'Pending', 'Failed'])
    .describe("Pending while it waits for the cluster's API."),
  message: z.string().describe('Why it is not Current. Empty when it is.'),
  secret: z
    .object({ namespace: z.string(), name: z.string() })
    .optional()
    .describe('The Secret on the host, if it exists.'),
  kubeconfigId: z
    .string()
    .optional()
    .describe("The token's id among the cluster's kubeconfigs."),
  renewsAt: timestampSchema.optional(),
  expiresAt: timestampSchema.optional(),
});
/** @internal */
export type CredentialStatus = z.infer<typeof credentialStatusSchema>;

export const datastoreStatusSchema = z.object({
  members: z.int().describe('Those that vote.'),
  ready: z.int(),
  sizeBytes: z
    .int()
    .optional()
    .describe("The largest member's file, to within a hundredth of the quota."),
  quotaBytes: z.int().describe('At this size it refuses writes.'),
  volumeSize: z
    .string()
    .optional()
    .describe('What the host has agreed to give each member.'),
  defragmentedAt: timestampSchema.optional(),
});
/** @internal */
export type DatastoreStatus = z.infer<typeof datastoreStatusSchema>;

export const certificatesStatusSchema = z.object({
  expiresAt: timestampSchema.describe("The first of the control plane's."),
  renewsAt: timestampSchema,
  caExpiresAt: timestampSchema.describe(
    'The first of the CAs, which are never renewed.',
  ),
});

/** How far a backup or an operation is. @internal */
export const runPhaseSchema = z.enum(['Running', 'Completed', 'Failed']);

/** @internal */
export const operationSchema = z.object({
  id: z.string(),
  type: z
    .enum(['Restore', 'Move', 'Rotation'])
    .describe('A cluster made with fromBackup begins with a Restore.'),
  phase: runPhaseSchema,
  message: z
    .string()
    .describe(
      'What it is doing, why it failed, or what is left for you to do.',
    ),
  startedAt: timestampSchema,
  finishedAt: timestampSchema.optional(),
  backupId: z.string().optional(),
  safetyBackupId: z
    .string()
    .optional()
    .describe('The backup of the data that a restore replaces.'),
  host: z.string().optional().describe('Where a move goes.'),
  downtimeSeconds: z
    .int()
    .optional()
    .describe('From stopping the servers until the API answered again.'),
});
/** @public */
export type Operation = z.infer<typeof operationSchema>;

/** @internal */
export const clusterStatusSchema = z.object({
  phase: phaseSchema,
  message: z
    .string()
    .describe('Why the cluster is not Ready. Empty when it is.'),
  observedGeneration: z
    .int()
    .describe('The generation that this status is about; 0 before the first.'),
  endpoint: z
    .string()
    .optional()
    .describe("The URL of the cluster's API, once it has an address."),
  namespace: z
    .string()
    .describe('The namespace on the host that holds all its parts.'),
  conditions: z.array(conditionSchema),
  version: z
    .string()
    .optional()
    .describe('What every server has come to run. It trails an upgrade.'),
  startedVersion: z
    .string()
    .optional()
    .describe(
      'The newest version that a server has begun to run. An upgrade can be taken back to it.',
    ),
  endOfSupport: endOfSupportSchema,
  servers: z.object({ desired: z.int(), ready: z.int() }).optional(),
  datastore: datastoreStatusSchema.optional(),
  certificates: certificatesStatusSchema.optional(),
  addons: z.array(addonStatusSchema).optional(),
  credentials: z.array(credentialStatusSchema).optional(),
  operation: operationSchema
    .optional()
    .describe(
      'The restore, move or rotation of keys under way, or else the last one.',
    ),
  keysRotatedAt: timestampSchema
    .optional()
    .describe("When the rotation that made the cluster's present keys began."),
  lastBackup: z
    .object({ id: z.string(), completedAt: timestampSchema })
    .optional(),
  nextBackupAt: timestampSchema.optional(),
  workers: z
    .object({ desired: z.int(), ready: z.int() })
    .optional()
    .describe('Absent if it has never had any.'),
  devices: z
    .object({
      total: z.int(),
      ready: z.int(),
      offline: z
        .int()
        .describe('Those that have not been Ready for the grace time.'),
      offlineSince: timestampSchema
        .optional()
        .describe('When the first of those stopped being Ready.'),
      alarmedAt: timestampSchema
        .optional()
        .describe('When the last of those came to count as offline.'),
    })
    .optional()
    .describe('As last seen. Absent if it has never had any.'),
  apiFirstUpAt: timestampSchema
    .optional()
    .describe('When its API first answered. Absent if it never has.'),
  firstReadyAt: timestampSchema
    .optional()
    .describe('When it first turned Ready.'),
});
/** @public */
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;
