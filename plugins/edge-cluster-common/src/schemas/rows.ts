import { z } from 'zod';
import { deviceUpgradeSchema } from './deviceUpgrades';

const objectFields = {
  name: z.string(),
  createdAt: z.string().meta({ format: 'date-time' }),
};

/** @internal */
export const nodeRowSchema = z.object({
  ...objectFields,
  status: z
    .string()
    .describe(
      'As kubectl prints it, such as Ready or NotReady,SchedulingDisabled.',
    ),
  ready: z.boolean(),
  type: z
    .enum(['worker', 'device', 'shared'])
    .describe(
      "A pod on the host, a machine that joined, or the one node that stands for the host's own.",
    ),
  roles: z.array(z.string()),
  version: z.string().describe("The kubelet's version."),
  lag: z
    .enum(['patch', 'minor', 'unsupported'])
    .optional()
    .describe(
      "How far the kubelet's version is behind that of the servers, if at all. Kubernetes supports three minor versions.",
    ),
  upgrade: deviceUpgradeSchema.optional().describe("A device's last upgrade."),
  internalIp: z.string().optional(),
  osImage: z.string().optional(),
  architecture: z.string().optional(),
  cpu: z.number().optional().describe('Its capacity, in cores.'),
  memory: z.number().optional().describe('Its capacity, in bytes.'),
  maxPods: z.int().optional(),
  lastSeenAt: z.string().optional().describe('When its kubelet last reported.'),
});
/** @public */
export type NodeRow = z.infer<typeof nodeRowSchema>;

/** @internal */
export const podRowSchema = z.object({
  ...objectFields,
  namespace: z.string(),
  status: z
    .string()
    .describe(
      'As kubectl prints it, such as Running or Init:CrashLoopBackOff.',
    ),
  ready: z.string().describe('As kubectl prints it, such as 1/2.'),
  restarts: z.int(),
  restarting: z
    .boolean()
    .optional()
    .describe(
      'True if the pod has restarts, is not ready and has not finished, as in every stage of a crash loop.',
    ),
  node: z.string().optional(),
  ip: z.string().optional(),
});
/** @public */
export type PodRow = z.infer<typeof podRowSchema>;

/** @internal */
export const serviceRowSchema = z.object({
  ...objectFields,
  namespace: z.string(),
  type: z.string(),
  clusterIp: z.string().optional().describe('"None" for a headless Service.'),
  externalAddresses: z.array(z.string()),
  endpoints: z
    .object({ ready: z.int(), total: z.int() })
    .optional()
    .describe('Absent for an ExternalName, or if they cannot be read.'),
  ports: z.array(
    z.object({
      name: z.string().optional(),
      protocol: z.string(),
      port: z.int(),
      targetPort: z.union([z.int(), z.string()]).optional(),
      nodePort: z.int().optional(),
    }),
  ),
});
/** @public */
export type ServiceRow = z.infer<typeof serviceRowSchema>;
