import { CommonValidatorFunctions } from '@backstage/catalog-model';
import { chartVersionSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import {
  areDistinct,
  chartRepositorySchema,
  exactlyOneOf,
  placementFields,
  textMapSchema,
} from './fields';

const chartFields = {
  repository: chartRepositorySchema.optional(),
  version: chartVersionSchema.optional(),
};

const objectNameSchema = z
  .string()
  .refine(
    CommonValidatorFunctions.isValidDnsSubdomain,
    'must be a lower-case DNS name',
  );
const fileNameSchema = z
  .string()
  .regex(
    /^[\w.-]{1,253}$/,
    'must be a file name of letters, digits, "-", "_" and "."',
  );
const variableNameSchema = z
  .string()
  .regex(/^[A-Za-z_][\w.-]*$/, 'must be the name of an environment variable');
const absolutePathSchema = z
  .string()
  .startsWith('/', 'must be an absolute path');
const namesSchema = z.array(z.string()).min(1);

const filesByObjectSchema = z
  .record(objectNameSchema, z.record(fileNameSchema, textMapSchema.valueType))
  .default({});

const volumeSchema = z
  .strictObject({
    mountPath: absolutePathSchema,
    subPath: z.string().min(1).optional(),
    readOnly: z.boolean().optional(),
    hostPath: absolutePathSchema.optional(),
    configMap: objectNameSchema.optional(),
    secret: objectNameSchema.optional(),
    emptyDir: z.literal(true).optional(),
  })
  .refine(...exactlyOneOf('hostPath', 'configMap', 'secret', 'emptyDir'));
export type PresetVolume = z.output<typeof volumeSchema>;

const cloudProgramSchema = z.strictObject({
  image: z.string().min(1),
  command: namesSchema.optional(),
  args: z.array(z.string()).default([]),
  env: z.record(variableNameSchema, textMapSchema.valueType).default({}),
  secretEnv: z
    .record(
      variableNameSchema,
      z.strictObject({ secret: objectNameSchema, key: fileNameSchema }),
    )
    .default({}),
  volumes: z
    .array(volumeSchema)
    .refine(
      volumes => areDistinct('mountPath', volumes),
      'must each have their own mountPath',
    )
    .default([]),
  configMaps: filesByObjectSchema,
  secrets: filesByObjectSchema,
  rules: z
    .array(
      z.strictObject({
        apiGroups: namesSchema,
        resources: namesSchema,
        resourceNames: namesSchema.optional(),
        verbs: namesSchema,
      }),
    )
    .default([]),
  ...placementFields,
});
/** What the cloud add-ons have in common: one container that the platform team describes. */
export type CloudProgramConfig = z.output<typeof cloudProgramSchema>;

const nodeGroupSchema = z
  .strictObject({
    name: z.string().min(1),
    min: z.int().min(0),
    max: z.int().min(1),
  })
  .refine(({ min, max }) => min <= max, {
    path: ['max'],
    error: 'must be at least min',
  });

const autoscalerSchema = cloudProgramSchema.extend({
  name: z.literal('cluster-autoscaler'),
  cloudProvider: z.string().min(1),
  nodeGroups: z.array(nodeGroupSchema).default([]),
  hostNetwork: z.boolean().default(false),
});
export type AutoscalerConfig = z.output<typeof autoscalerSchema>;

/** A ready-made add-on. */
export const presetSchema = z.discriminatedUnion('name', [
  z.strictObject({ name: z.enum(['portainer', 'edge-core']), ...chartFields }),
  cloudProgramSchema.extend({
    name: z.enum(['cloud-controller-manager', 'cloud-node-manager']),
  }),
  autoscalerSchema,
]);

export type PresetConfig = z.output<typeof presetSchema>;
export type ChartPresetConfig = Extract<
  PresetConfig,
  { name: 'portainer' | 'edge-core' }
>;
