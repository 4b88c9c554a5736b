import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { textMapSchema } from './fields';

const cidrSchema = z.union(
  [z.cidrv4(), z.cidrv6()],
  'must be an address range such as 192.0.2.0/24',
);

const peerSchema = z
  .strictObject({
    namespace: dnsLabelSchema.optional(),
    podLabels: textMapSchema.optional(),
    cidr: cidrSchema.optional(),
    ports: z.array(z.int().min(1).max(65535)).min(1).optional(),
  })
  .refine(
    ({ namespace, podLabels, cidr }) =>
      cidr ? !namespace && !podLabels : Boolean(namespace),
    'needs either cidr, or namespace with or without podLabels',
  );

/** Pods or addresses that a cluster's pods may talk to. */
export type Peer = z.output<typeof peerSchema>;

export const networkPoliciesSchema = z
  .strictObject({
    enabled: z.boolean().default(true),
    backend: z
      .strictObject({
        namespace: dnsLabelSchema,
        podLabels: textMapSchema.optional(),
      })
      .optional(),
    dns: z
      .array(peerSchema)
      .min(1)
      .default([
        { namespace: 'kube-system' },
        // OpenShift judges a connection by the port of the DNS pod, which is not 53.
        { namespace: 'openshift-dns', ports: [5353] },
      ]),
    egress: z.array(peerSchema).default([]),
    workerIngress: z.array(peerSchema).default([]),
    gateway: z.array(peerSchema).min(1).optional(),
    blockedRanges: z.array(cidrSchema).default([]),
  })
  .prefault({});
