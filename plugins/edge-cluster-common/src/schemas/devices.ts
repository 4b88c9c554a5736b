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
      'How long devices can join with it, up to the configured maximum.',
    ),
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
      'The only name that it admits. Without it, any device joins under its hostname.',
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
  createdBy: z.string(),
  createdAt: z.string().meta({ format: 'date-time' }),
  expiresAt: z.string().meta({ format: 'date-time' }),
});
/** @public */
export type JoinToken = z.infer<typeof joinTokenSchema>;

export const issuedJoinTokenSchema = joinTokenSchema.extend({
  token: z
    .string()
    .describe('As the distribution takes it. It is given only once.'),
  command: z.string().describe('One line, to run as root on the device.'),
  warnings: z
    .array(z.string())
    .describe('What will not work as one might expect.'),
});
/** @public */
export type IssuedJoinToken = z.infer<typeof issuedJoinTokenSchema>;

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
