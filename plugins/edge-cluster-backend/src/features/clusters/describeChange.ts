import {
  ClusterSpec,
  clusterSpecSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Change } from '../../hosts/changeEvents';
import { describeScope } from '../../model/accessRules';
import { sameJson } from '../../util/json';

type Field = keyof ClusterSpec;

function describeAccess({ access = [] }: ClusterSpec): string {
  return (
    access
      .map(entry => `${entry.subject} (${describeScope(entry)})`)
      .join(', ') || 'nobody'
  );
}

/** Any other field is only named: free text and add-ons' values may hold secrets. */
const NEW_VALUES: Partial<Record<Field, (spec: ClusterSpec) => string>> = {
  owner: ({ owner }) => owner,
  access: describeAccess,
  profile: ({ profile }) => profile,
  version: ({ version }) => version,
  servers: ({ servers }) => `${servers}`,
  storage: ({ storage }) => storage.size ?? 'ephemeral',
  exposure: ({ exposure: { type, hostname } }) =>
    hostname ? `${type} at ${hostname}` : type,
  sleeping: ({ sleeping }) => `${sleeping}`,
  expiresAt: ({ expiresAt }) => expiresAt ?? 'never',
  workers: ({ workers: { count, autoscale } }) =>
    autoscale ? `between ${autoscale.min} and ${autoscale.max}` : `${count}`,
  addons: ({ addons = [] }) =>
    addons.map(({ name }) => name).join(', ') || 'none',
  backup: ({ backup }) => JSON.stringify(backup ?? {}),
  deletionProtection: ({ deletionProtection }) => `${deletionProtection}`,
};

export function changedFields(
  before: ClusterSpec,
  after: ClusterSpec,
): Field[] {
  return clusterSpecSchema
    .keyof()
    .options.filter(field => !sameJson(before[field], after[field]));
}

export function describeCreation(spec: ClusterSpec): Change {
  const others = spec.access?.length
    ? `, with access for ${describeAccess(spec)}`
    : '';
  const { id, keepIdentity, sourceIsGone } = spec.fromBackup ?? {};
  const source = id
    ? `, as ${keepIdentity ? 'a recovery' : 'a clone'} from the backup ${id}`
    : '';
  const word = sourceIsGone ? ', on the word that its source is gone' : '';
  return {
    reason: 'Created',
    did: `created the cluster for ${spec.owner}${others}${source}${word}`,
  };
}

export function describeUpdate(
  before: ClusterSpec,
  after: ClusterSpec,
): Change {
  const changes = changedFields(before, after).map(field => {
    const value = NEW_VALUES[field]?.(after);
    return value ? `${field} to ${value}` : field;
  });
  return {
    reason: 'Updated',
    did: `changed ${changes.join('; ') || 'only defaults'}`,
  };
}
