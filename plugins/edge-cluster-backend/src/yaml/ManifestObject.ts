import { InputError } from '@backstage/errors';
import { parseInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { ManifestMetadata } from '../kube/objects';
import { errorMessage } from '../util/errorMessage';
import { isRecord, mapValues } from '../util/json';

/** An object that someone wrote, before we know where the cluster serves its kind. */
export interface ManifestObject {
  apiVersion: string;
  kind: string;
  metadata: ManifestMetadata;
  body: Record<string, unknown>;
  /** The file and line of the object, for errors. */
  origin: string;
}

// These become parts of a URL's path.
const segment = z
  .string()
  .regex(
    /^(?!\.{1,2}$)[^/%\p{Surrogate}]+$/u,
    'must be a name, without "/" or "%"',
  );
const headSchema = z.object({
  apiVersion: z
    .string()
    .regex(
      /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9]+$/,
      'must be such as v1 or apps/v1',
    ),
  kind: z.string().min(1),
  metadata: z.object({
    name: segment,
    namespace: segment.or(z.literal('')).nullish(),
  }),
});

// The output of `kubectl get` has these, and an apply would be refused for them.
const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'managedFields',
  'creationTimestamp',
  'generation',
  'selfLink',
];

/** An API server stores `stringData` as `data`, so only that form can be compared and pruned. */
function withSecretData(
  body: Record<string, unknown>,
): Record<string, unknown> {
  const { stringData, ...rest } = body;
  if (
    !isRecord(stringData) ||
    Object.values(stringData).some(value => typeof value !== 'string')
  ) {
    return body;
  }
  const encoded = mapValues(stringData, text =>
    Buffer.from(String(text)).toString('base64'),
  );
  return {
    ...rest,
    data: { ...(isRecord(rest.data) && rest.data), ...encoded },
  };
}

export function toManifestObject(
  value: unknown,
  origin: string,
): ManifestObject {
  if (!isRecord(value)) {
    throw new InputError(
      `${origin}: expected an object with apiVersion, kind and metadata`,
    );
  }
  const { apiVersion, kind, metadata, status: _status, ...body } = value;
  try {
    const head = parseInput(
      headSchema,
      { apiVersion, kind, metadata },
      'object',
    );
    const written = Object.entries(metadata as object).filter(
      ([key]) => !SERVER_METADATA.includes(key),
    );
    return {
      ...head,
      metadata: {
        ...Object.fromEntries(written),
        name: head.metadata.name,
        namespace: head.metadata.namespace || undefined,
      },
      body:
        head.kind === 'Secret' && head.apiVersion === 'v1'
          ? withSecretData(body)
          : body,
      origin,
    };
  } catch (error) {
    throw new InputError(`${origin}: ${errorMessage(error)}`);
  }
}
