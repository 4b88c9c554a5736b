import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { revocationSchema } from './credentials';
import {
  durationSchema,
  durationUpTo,
  labelsSchema,
  nodeNameSchema,
  UNUSABLE_RANGES,
} from './fields';

const RESERVED_LABEL = /^([^/]+\.)?(kubernetes\.io|k8s\.io|edgecluster\.dev)\//;
// The reserved labels that a kubelet may give its own Node. A kubelet refuses to start with any other.
const KUBELET_LABEL =
  /^(([^/]+\.)?(node|kubelet)\.kubernetes\.io\/|topology\.kubernetes\.io\/(zone|region)$)/;

const nodeLabelsSchema = labelsSchema.superRefine((labels, context) => {
  for (const key of Object.keys(labels).filter(
    label => RESERVED_LABEL.test(label) && !KUBELET_LABEL.test(label),
  )) {
    context.addIssue({
      code: 'custom',
      path: [key],
      message: 'is reserved: a node may not give itself this label',
    });
  }
});

/** @internal */
export const joinTokenRequestSchema = z.strictObject({
  ttl: durationSchema
    .optional()
    .describe(
      'How long devices can join with it. The configured maximum is longer with nodeName or requireApproval.',
    ),
  maxUses: z
    .int()
    .min(1)
    .max(250)
    .optional()
    .describe('How many machines it admits: 1 unless given.'),
  requireApproval: z
    .boolean()
    .optional()
    .describe('Whether each machine waits until an owner approves it.'),
  description: z.string().max(200).optional().describe('What it is for.'),
  token: z
    .string()
    .regex(
      /^[a-z0-9]{6}\.[a-z0-9]{16}$/,
      'must be 6 lower-case letters or digits, a dot, and 16 more',
    )
    .optional()
    .describe(
      'Its value, for devices that were imaged with it. Random unless given.',
    ),
  nodeName: nodeNameSchema
    .optional()
    .describe(
      'The only name that it admits. Without it, a device joins under its hostname.',
    ),
  nodeIp: z
    .string()
    .refine(
      value =>
        ipaddr.IPv4.isValidFourPartDecimal(value) &&
        !UNUSABLE_RANGES.includes(ipaddr.parse(value).range()),
      'must be an IPv4 address that other machines can reach',
    )
    .optional()
    .describe(
      "The node's address. Defaults to that of the device's default route.",
    ),
  labels: nodeLabelsSchema.optional().describe('Labels for the node.'),
  providerId: z
    .string()
    .max(512)
    .regex(
      /^[a-z][a-z0-9+.-]*:\/\/[\w./:@=-]+$/,
      'must be a provider id such as aws:///eu-west-1a/i-0abc',
    )
    .optional()
    .describe(
      "The machine's id with its cloud provider. Only for a cluster with a cloud controller manager.",
    ),
});
/** @public */
export type JoinTokenRequest = z.infer<typeof joinTokenRequestSchema>;

/** A join token without its secret. */
export const joinTokenSchema = z.object({
  id: z.string(),
  description: z.string().optional(),
  nodeName: z.string().optional().describe('The only name that it admits.'),
  maxUses: z
    .int()
    .optional()
    .describe('How many machines it admits. Absent if there is no limit.'),
  uses: z
    .int()
    .optional()
    .describe(
      'How many machines it has admitted. Absent if there is no limit.',
    ),
  requireApproval: z.boolean(),
  createdBy: z.string(),
  createdAt: z.string().meta({ format: 'date-time' }),
  expiresAt: z.string().meta({ format: 'date-time' }),
});
/** @public */
export type JoinToken = z.infer<typeof joinTokenSchema>;

export const issuedJoinTokenSchema = joinTokenSchema.extend({
  token: z
    .string()
    .describe(
      'As the distribution takes it, unless it needs approval. It is given only once.',
    ),
  command: z.string().describe('One line, to run as root on the device.'),
  cloudInit: z
    .string()
    .describe(
      'The command as a cloud-init file, which keeps trying. It holds the token.',
    ),
  warnings: z
    .array(z.string())
    .describe('What will not work as one might expect.'),
});
/** @public */
export type IssuedJoinToken = z.infer<typeof issuedJoinTokenSchema>;

/** A machine that has asked to join with a token that needs approval. */
export const enrolmentSchema = z.object({
  id: z.string(),
  name: z.string().describe('The name that it asks for.'),
  address: z
    .string()
    .optional()
    .describe(
      'Its address on its own network, as the machine itself reports it.',
    ),
  fingerprint: z
    .string()
    .describe('The SHA-256 of its public key, which the machine also prints.'),
  state: z.enum(['Waiting', 'Approved', 'Rejected']),
  tokenId: z.string(),
  createdAt: z.string().meta({ format: 'date-time' }),
  expiresAt: z
    .string()
    .meta({ format: 'date-time' })
    .describe('When its token expires.'),
});
/** @public */
export type Enrolment = z.infer<typeof enrolmentSchema>;

export const retireQuerySchema = z.strictObject({
  timeout: durationUpTo('30s')
    .optional()
    .describe(
      'How long pods get to leave: 20s unless given. The call can be repeated.',
    ),
  force: z
    .stringbool()
    .optional()
    .describe(
      '"true" removes the node even if a disruption budget still holds pods on it.',
    ),
});
/** @public */
export type RetireOptions = z.infer<typeof retireQuerySchema>;

export const retiredNodeSchema = revocationSchema.extend({
  name: z.string(),
  revokedTokens: z
    .array(z.string())
    .describe('The ids of the join tokens that the device may have held.'),
  abandonedPods: z
    .array(z.string())
    .describe(
      'Pods that had not stopped when the node was removed, as namespace/name.',
    ),
});
/** @public */
export type RetiredNode = z.infer<typeof retiredNodeSchema>;
