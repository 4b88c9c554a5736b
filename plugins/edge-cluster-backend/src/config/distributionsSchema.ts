import { z } from 'zod';

const image = z.string().min(1).optional();

// Earlier ones cannot open their health paths to the kubelet's probes alone.
const supportedVersion = z
  .string()
  .refine(
    version => !(Number(version.split('.')[1]) < 33),
    'must be v1.33 or later',
  );

const k3sVersionSchema = z.strictObject({
  version: supportedVersion.regex(
    /^v1\.\d+\.\d+\+k3s\d+$/,
    'must be a k3s version such as v1.34.10+k3s1',
  ),
  images: z
    .strictObject({ server: image, worker: image, datastore: image })
    .default({}),
});

const kubernetesVersionSchema = z.strictObject({
  version: supportedVersion.regex(
    /^v1\.\d+\.\d+$/,
    'must be a Kubernetes version such as v1.34.3',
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
    })
    .default({}),
});

/** The versions on offer. The first of each list is its default, and an empty list offers none. */
export const distributionsSchema = z.strictObject({
  k3s: z
    .strictObject({
      versions: z
        .array(k3sVersionSchema)
        .prefault([{ version: 'v1.34.10+k3s1' }]),
    })
    .prefault({}),
  kubernetes: z
    .strictObject({
      versions: z
        .array(kubernetesVersionSchema)
        .prefault([{ version: 'v1.34.3' }]),
    })
    .prefault({}),
});

export type DistributionsConfig = z.output<typeof distributionsSchema>;
export type K3sVersionConfig = z.output<typeof k3sVersionSchema>;
export type KubernetesVersionConfig = z.output<typeof kubernetesVersionSchema>;
