import type {
  Backup,
  ClusterSpec,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { Profile } from '../../../config/profileSchema';
import type { AllTrue, Mirrors } from '../../../model/frozen';
import type { RetiredDevice } from '../../../model/revocations';

// The store's JSON, as docs/backup-format.md describes it. These schemas import no live one, so a rule that the API
// gains cannot refuse a stored backup. They check shapes alone, and drop the fields that a later release has added.

const textMap = z.record(z.string(), z.string());
const time = z.iso.datetime({ offset: true });
const distribution = z.enum(['k3s', 'kubernetes']);

export const summarySchema = z.object({
  id: z.string(),
  cluster: z.string(),
  clusterId: z.string(),
  owner: z.string(),
  reason: z.enum([
    'OnDemand',
    'Scheduled',
    'Upgrade',
    'Move',
    'Restore',
    'Delete',
    'Expiry',
  ]),
  createdAt: time,
  completedAt: time,
  distribution,
  version: z.string(),
  sizeBytes: z.int(),
  keyId: z.string(),
});
/** Readable without the key, but not to be trusted until the manifest has been opened. */
export type Summary = z.infer<typeof summarySchema>;

const specSchema = z.object({
  owner: z.string(),
  description: z.string().optional(),
  system: z.string().optional(),
  labels: textMap.optional(),
  host: z.string(),
  distribution,
  version: z.string(),
  profile: z.string(),
  servers: z.int(),
  workers: z.object({
    count: z.int().optional(),
    autoscale: z.object({ min: z.int(), max: z.int() }).optional(),
    shared: z.boolean().optional(),
  }),
  storage: z.object({
    size: z.string().optional(),
    ephemeral: z.boolean().optional(),
  }),
  exposure: z.object({
    type: z.enum(['LoadBalancer', 'NodePort', 'ClusterIP']),
    hostname: z.string().optional(),
  }),
  addons: z
    .array(
      z.object({
        name: z.string(),
        values: z.record(z.string(), z.unknown()).optional(),
      }),
    )
    .optional(),
  network: z.object({ podCidr: z.string(), serviceCidr: z.string() }),
  access: z
    .array(
      z.object({
        subject: z.string(),
        role: z.enum(['admin', 'edit', 'view']),
        namespaces: z.array(z.string()).optional(),
      }),
    )
    .optional(),
  credentials: z
    .array(
      z.object({
        name: z.string(),
        role: z.enum(['admin', 'edit', 'view']),
        format: z.enum(['argocd', 'kubeconfig']),
        namespaces: z.array(z.string()).optional(),
        hostNamespace: z.string().optional(),
      }),
    )
    .optional(),
  sleeping: z.boolean(),
  expiresAt: z.string().optional(),
  backup: z
    .object({
      schedule: z.string().optional(),
      keep: z.int().optional(),
      beforeUpgrade: z.boolean().optional(),
    })
    .optional(),
  fromBackup: z
    .object({
      id: z.string(),
      keepIdentity: z.boolean().optional(),
      sourceIsGone: z.boolean().optional(),
    })
    .optional(),
  deletionProtection: z.boolean(),
});

const retiredNodeSchema = z.object({
  name: z.string(),
  id: z.string(),
  retiredAt: z.string(),
  readmittedAt: z.string().optional(),
});

const podNetworkSchema = z.enum([
  'vxlan',
  'host-gw',
  'wireguard-native',
  'none',
]);

export const contentsSchema = z.object({
  spec: specSchema,
  podNetwork: podNetworkSchema.optional(),
  defaultApiPort: z.int().optional(),
  workerMemory: z.string().optional(),
  /** The files of the identity Secret. */
  identity: textMap,
  /** The cluster's last rotation. It is later than the identity's own if the rotated keys were lost. */
  keysRotatedAt: time.optional(),
  /** As the datastore stood just before the snapshot. */
  revision: z.int(),
  lastingKeys: z.int(),
  retiredNodes: z.array(retiredNodeSchema).optional(),
});
export type Contents = z.infer<typeof contentsSchema>;

export const ownerRecordSchema = z.object({
  owner: z.string(),
  labels: textMap.optional(),
  retiredNodes: z.array(retiredNodeSchema).optional(),
  keysRotatedAt: time.optional(),
  recordedAt: time,
});
/** Records that a cluster has changed owner, retired a device or rotated its keys since a backup. */
export type OwnerRecord = z.infer<typeof ownerRecordSchema>;

/** Fails to compile when a live type has a field that the format lacks. Add it above, as optional or with a default. */
export type HeldToLiveTypes = AllTrue<
  [
    Mirrors<Summary, Omit<Backup, 'phase' | 'message' | 'expiresAt'>>,
    Mirrors<z.infer<typeof specSchema>, ClusterSpec>,
    Mirrors<z.infer<typeof retiredNodeSchema>, RetiredDevice>,
    Mirrors<z.infer<typeof podNetworkSchema>, Profile['podNetwork']>,
  ]
>;
