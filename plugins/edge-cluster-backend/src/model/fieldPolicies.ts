import {
  type ClusterSpec,
  clusterSpecSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { sameJson } from '../util/json';
import { describeScope } from './accessRules';

export type SpecField = keyof ClusterSpec;

/** The questions that every field of a cluster's spec must answer. */
interface FieldPolicy {
  /**
   * When a request may change the field. `idle` excludes a restore or a move, and validates the whole spec.
   * `always` is for the fields that guard access and data, which must work even if the rest of the spec is invalid.
   */
  change: 'never' | 'idle' | 'always';
  /** Whether `status.acceptedSpec` records the field, because it is fixed, changes only one way, or has a default that must not drift. */
  accepted: boolean;
  /** Whether a warm cluster must have the same value, because a change would restart its control plane. */
  warm: boolean;
  /** Which new clusters take the value from their backup, unless the request gives one. */
  inherit: 'all' | 'recovery' | 'none';
  /** How the history and the audit log show a new value. `name` shows none, for fields that may hold secrets. */
  log: 'name' | 'value' | ((spec: ClusterSpec) => string);
}

export function describeAccess({ access = [] }: ClusterSpec): string {
  const entries = access.map(
    entry => `${entry.subject} (${describeScope(entry)})`,
  );
  return entries.join(', ') || 'nobody';
}

export function describeCredentials({ credentials = [] }: ClusterSpec): string {
  const entries = credentials.map(
    entry =>
      `${entry.name} (${describeScope(entry)}, kept in ${entry.hostNamespace})`,
  );
  return entries.join(', ') || 'none';
}

const show = {
  workers: ({ workers: { count, autoscale, shared } }: ClusterSpec): string =>
    autoscale
      ? `between ${autoscale.min} and ${autoscale.max}`
      : `${shared ? 'shared nodes' : count}`,
  storage: ({ storage }: ClusterSpec): string => storage.size ?? 'ephemeral',
  exposure: ({ exposure: { type, hostname } }: ClusterSpec): string =>
    hostname ? `${type} at ${hostname}` : type,
  addons: ({ addons = [] }: ClusterSpec): string =>
    addons.map(({ name }) => name).join(', ') || 'none',
  expiry: ({ expiresAt }: ClusterSpec): string => expiresAt ?? 'never',
  backup: ({ backup }: ClusterSpec): string => JSON.stringify(backup ?? {}),
};

/**
 * One row for each field, in the schema's order. A backup stores every field in a frozen schema of its own,
 * in features/backups/store/storedShapes.ts, which does not compile until it has the new field too.
 */
// prettier-ignore
export const FIELD_POLICIES = {
  owner:              { change: 'always', accepted: false, warm: false, inherit: 'recovery', log: 'value' },
  description:        { change: 'idle',   accepted: false, warm: false, inherit: 'recovery', log: 'name' },
  system:             { change: 'idle',   accepted: false, warm: false, inherit: 'recovery', log: 'name' },
  labels:             { change: 'idle',   accepted: false, warm: false, inherit: 'recovery', log: 'name' },
  host:               { change: 'never',  accepted: true,  warm: false, inherit: 'recovery', log: 'name' },
  distribution:       { change: 'never',  accepted: true,  warm: true,  inherit: 'all',      log: 'name' },
  version:            { change: 'idle',   accepted: true,  warm: true,  inherit: 'all',      log: 'value' },
  profile:            { change: 'idle',   accepted: false, warm: true,  inherit: 'all',      log: 'value' },
  servers:            { change: 'idle',   accepted: false, warm: true,  inherit: 'all',      log: 'value' },
  // On workers, a clone's workloads would start at once, with the source's Secrets.
  // `workers.shared` alone is fixed, recorded, and part of a pool's shape.
  workers:            { change: 'idle',   accepted: false, warm: false, inherit: 'recovery', log: show.workers },
  storage:            { change: 'idle',   accepted: true,  warm: true,  inherit: 'all',      log: show.storage },
  exposure:           { change: 'idle',   accepted: true,  warm: true,  inherit: 'recovery', log: show.exposure },
  addons:             { change: 'idle',   accepted: false, warm: false, inherit: 'all',      log: show.addons },
  network:            { change: 'never',  accepted: true,  warm: true,  inherit: 'all',      log: 'name' },
  // Since the backup, people may have been taken off the access list, and the expiry may have been lifted.
  access:             { change: 'always', accepted: false, warm: false, inherit: 'none',     log: describeAccess },
  // A clone must not hand itself to a GitOps tool, and an entry may have been dropped since the backup.
  credentials:        { change: 'always', accepted: false, warm: false, inherit: 'none',     log: describeCredentials },
  sleeping:           { change: 'idle',   accepted: false, warm: false, inherit: 'none',     log: 'value' },
  expiresAt:          { change: 'always', accepted: false, warm: false, inherit: 'none',     log: show.expiry },
  backup:             { change: 'idle',   accepted: false, warm: false, inherit: 'recovery', log: show.backup },
  fromBackup:         { change: 'never',  accepted: true,  warm: false, inherit: 'none',     log: 'name' },
  deletionProtection: { change: 'always', accepted: false, warm: false, inherit: 'recovery', log: 'value' },
} as const satisfies Record<SpecField, FieldPolicy>;

export const SPEC_FIELDS = Object.keys(FIELD_POLICIES) as SpecField[];

type FieldWhere<Policy> = {
  [Field in SpecField]: (typeof FIELD_POLICIES)[Field] extends Policy
    ? Field
    : never;
}[SpecField];

/** The fields whose rows have all of these answers. */
export function fieldsWhere<const Policy extends Partial<FieldPolicy>>(
  policy: Policy,
): Array<FieldWhere<Policy>> {
  return SPEC_FIELDS.filter(field =>
    sameJson({ ...FIELD_POLICIES[field], ...policy }, FIELD_POLICIES[field]),
  ) as Array<FieldWhere<Policy>>;
}

export function pickFields<Spec, Field extends keyof Spec>(
  spec: Spec,
  fields: Field[],
): Pick<Spec, Field> {
  return Object.fromEntries(fields.map(field => [field, spec[field]])) as Pick<
    Spec,
    Field
  >;
}

export const ACCEPTED_FIELDS = fieldsWhere({ accepted: true });

export const acceptedSpecSchema = clusterSpecSchema
  .pick(
    Object.fromEntries(ACCEPTED_FIELDS.map(field => [field, true])) as Record<
      (typeof ACCEPTED_FIELDS)[number],
      true
    >,
  )
  .extend({
    workers: z
      .object({ shared: z.boolean().optional() })
      .optional()
      .describe('Present only with shared nodes.'),
  });

export type AcceptedSpec = z.infer<typeof acceptedSpecSchema>;
