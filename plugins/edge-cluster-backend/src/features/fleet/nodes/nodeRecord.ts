import { z } from 'zod';
import { parseJson } from '../../../util/json';

// A stored format. A new field must be optional, and any other change needs a new version.
// Times are in milliseconds since 1970, by the backend's clock.
const nodeSchema = z.object({
  name: z.string(),
  uid: z.string(),
  createdAt: z.string(),
  type: z.enum(['worker', 'device', 'shared']),
  ready: z.boolean(),
  version: z.string(),
  internalIp: z.string().optional(),
  labels: z.record(z.string(), z.string()),
  labelsTruncated: z.boolean().optional(),
  /** An operation has taken the device's Node. The other fields are from before that. */
  missing: z.boolean().optional(),
  /** When it stopped being Ready. It stays until the node has been back for a while. */
  downSince: z.number().optional(),
  /** When it turned Ready again, while `downSince` is set. */
  upSince: z.number().optional(),
  /** When it came to count as offline. */
  offlineAt: z.number().optional(),
});

const recordSchema = z.object({
  formatVersion: z.literal(1),
  nodes: z.array(nodeSchema),
  truncated: z.boolean(),
  /** The last time at which the nodes were seen and the record was written. */
  observedAt: z.number(),
  /** Since when the cluster has been in reach. Absent while it is not. */
  contactSince: z.number().optional(),
  /** The cluster's last operation when the nodes were seen. */
  operationId: z.string().optional(),
});

export type KnownNode = z.infer<typeof nodeSchema>;

/** What the controller knows of one cluster's nodes. */
export type NodeRecord = z.infer<typeof recordSchema>;

/** Undefined for a record in another format. */
export function parseNodeRecord(text: string): NodeRecord | undefined {
  return recordSchema.safeParse(parseJson(text)).data;
}
