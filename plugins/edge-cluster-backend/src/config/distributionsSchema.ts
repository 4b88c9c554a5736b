import { z } from 'zod';

// Every default image names its registry, since CRI-O refuses a short name.
export const DEFAULT_BUSYBOX_IMAGE = 'docker.io/library/busybox:1.37';

const image = z.string().min(1).optional();

// Versions before v1.33 cannot limit anonymous requests to the health paths that the kubelet probes.
const supportedVersion = z
  .string()
  .refine(
    version => !(Number(version.split('.')[1]) < 33),
    'must be v1.33 or later',
  );

const k3sVersionSchema = z.strictObject({
  version: supportedVersion.regex(
    /^v1\.\d+\.\d+\+k3s\d+$/,
    'must be a k3s version such as v1.36.6+k3s1',
  ),
  images: z
    .strictObject({
      server: image,
      worker: image,
      datastore: image,
      busybox: image,
    })
    .default({}),
});

const kubernetesVersionSchema = z.strictObject({
  version: supportedVersion.regex(
    /^v1\.\d+\.\d+$/,
    'must be a Kubernetes version such as v1.36.6',
  ),
  images: z
    .strictObject({
      apiServer: image,
      controllerManager: image,
      scheduler: image,
      worker: image,
      datastore: image,
      pause: image,
      kubeProxy: image,
      coreDns: image,
      flannel: image,
      flannelCni: image,
      tunnelServer: image,
      tunnelAgent: image,
      localPath: image,
      busybox: image,
    })
    .default({}),
});

/** The versions on offer. The first of each list is its default, and an empty list offers none. */
export const distributionsSchema = z.strictObject({
  k3s: z
    .strictObject({
      versions: z.array(k3sVersionSchema).prefault(
        ['v1.36.6+k3s1', 'v1.37.2+k3s1', 'v1.35.10+k3s1'].map(version => ({
          version,
        })),
      ),
    })
    .prefault({}),
  kubernetes: z
    .strictObject({
      versions: z
        .array(kubernetesVersionSchema)
        .prefault(
          ['v1.36.6', 'v1.37.3', 'v1.35.10'].map(version => ({ version })),
        ),
    })
    .prefault({}),
});

export type DistributionsConfig = z.output<typeof distributionsSchema>;
export type K3sVersionConfig = z.output<typeof k3sVersionSchema>;
export type KubernetesVersionConfig = z.output<typeof kubernetesVersionSchema>;
