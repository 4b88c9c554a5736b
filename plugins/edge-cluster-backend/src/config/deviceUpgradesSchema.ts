import { durationUpTo } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { areDistinct } from './fields';

// A cluster's admins and its devices can read the URL.
const mirrorSchema = z
  .url({
    protocol: /^https?$/,
    error: 'must be an https or http URL',
    abort: true,
  })
  .refine(text => {
    const { username, password, search, hash } = new URL(text);
    return username + password + search + hash === '';
  }, 'must hold no credentials, query or fragment')
  .transform(text => new URL(text).href.replace(/\/+$/, ''));

const digestSchema = z.strictObject({
  file: z
    .string()
    .regex(
      /^v1\.\d+\.\d+(\+k3s\d+\/k3s(-\w+)?|\/bin\/linux\/\w+\/(kubeadm|kubelet))$/,
      'must be a path under the mirror, such as v1.36.6/bin/linux/amd64/kubelet or v1.36.6+k3s1/k3s',
    ),
  sha256: z
    .string()
    .regex(/^[0-9a-f]{64}$/, 'must be 64 lower-case hexadecimal digits'),
});

export const deviceUpgradesSchema = z.strictObject({
  mirrors: z
    .strictObject({
      k3s: mirrorSchema.default(
        'https://github.com/k3s-io/k3s/releases/download',
      ),
      kubernetes: mirrorSchema.default('https://dl.k8s.io/release'),
    })
    .prefault({}),
  digests: z
    .array(digestSchema)
    .refine(digests => areDistinct('file', digests), 'must name each file once')
    .default([]),
  drainTime: durationUpTo('1d').default('5m'),
  readyTime: durationUpTo('1h').default('5m'),
});

export type DeviceUpgradesConfig = z.output<typeof deviceUpgradesSchema>;
