import { SERVED_GENERATION_ANNOTATION } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { isRecord } from '../../../util/json';
import {
  checked,
  clipped,
  listOf,
  optionalTime,
} from '../../../util/untrusted';

// A default is far cheaper than a catch, and most objects lack most of these fields.
const count = z.number().default(0).catch(0);
const flag = z.boolean().default(false).catch(false);
const optionalCount = z.number().optional().catch(undefined);
const text = (max?: number): z.ZodType<string | undefined> =>
  clipped(max).optional().catch(undefined);

/** An object in which a missing or malformed whole counts as empty, since any controller writes it. */
export function lenient<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess(value => (isRecord(value) ? value : {}), z.object(shape));
}

export const conditionsSchema = listOf(
  z.object({
    type: clipped(),
    status: clipped(),
    reason: text(),
    message: text(300),
    observedGeneration: optionalCount,
    lastTransitionTime: optionalTime,
  }),
  50,
).catch([]);

export const managedFieldsSchema = listOf(
  z.object({ time: optionalTime, subresource: text() }),
  50,
).catch([]);

const liveSchema = z.object({
  metadata: z.object({
    uid: text(),
    generation: count,
    deletionTimestamp: text(),
    annotations: lenient({
      'deployment.kubernetes.io/revision': text(),
      'deprecated.daemonset.template.generation': text(),
      [SERVED_GENERATION_ANNOTATION]: text(),
    }),
    managedFields: managedFieldsSchema,
  }),
  spec: lenient({
    type: text(),
    replicas: count,
    paused: flag,
    suspend: flag,
    updateStrategy: lenient({
      type: text(),
      rollingUpdate: lenient({ partition: count }),
    }),
    template: lenient({
      spec: lenient({
        containers: listOf(
          lenient({ readinessProbe: lenient({}).optional() }),
          100,
        ).catch([]),
      }),
    }),
  }),
  status: lenient({
    observedGeneration: optionalCount,
    phase: text(),
    conditions: conditionsSchema,
    replicas: count,
    updatedReplicas: count,
    availableReplicas: count,
    updateRevision: text(),
    desiredNumberScheduled: count,
    updatedNumberScheduled: count,
    numberAvailable: count,
    loadBalancer: lenient({ ingress: listOf(lenient({}), 1).catch([]) }),
  }),
});

/** The parts of a live object that its readiness depends on. */
export type Live = z.infer<typeof liveSchema> & { hasStatus: boolean };
export type Condition = Live['status']['conditions'][number];

export function toLive(object: unknown): Live {
  const hasStatus = isRecord(object) && isRecord(object.status);
  return { ...checked(liveSchema, object, 'object'), hasStatus };
}

export function conditionOf(
  { status }: { status: { conditions: Condition[] } },
  type: string,
  value: string = 'True',
): Condition | undefined {
  return status.conditions.find(
    each => each.type === type && each.status === value,
  );
}

/** In milliseconds. A missing time counts as long ago. */
export function timeOf(time: string | undefined): number {
  return Date.parse(time ?? '') || 0;
}

/** When the object itself was last changed, or else the given subresource, by the API server's clock. */
export function writtenAtOf(
  { metadata }: { metadata: Pick<Live['metadata'], 'managedFields'> },
  subresource?: 'status',
): number {
  const times = metadata.managedFields
    .filter(each => each.subresource === subresource)
    .map(({ time }) => timeOf(time));
  return Math.max(0, ...times);
}

/** When the newest of the conditions that mean ready or complete became true. */
export function readyAtOf(conditions: Condition[]): number {
  const times = conditions
    .filter(
      ({ type, status }) =>
        /^(Ready|Available|Complete)$/.test(type) && status === 'True',
    )
    .map(({ lastTransitionTime }) => timeOf(lastTransitionTime));
  return Math.max(0, ...times);
}
