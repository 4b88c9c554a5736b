import { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Change } from '../../hosts/changeEvents';
import {
  describeAccess,
  describeCredentials,
  FIELD_POLICIES,
  SPEC_FIELDS,
  type SpecField,
} from '../../model/fieldPolicies';
import { sameJson } from '../../util/json';

export function changedFields(
  before: ClusterSpec,
  after: ClusterSpec,
): SpecField[] {
  return SPEC_FIELDS.filter(field => !sameJson(before[field], after[field]));
}

export function describeCreation(spec: ClusterSpec): Change {
  const nodes = spec.workers.shared ? ', with shared nodes' : '';
  const others = spec.access?.length
    ? `, with access for ${describeAccess(spec)}`
    : '';
  const credentials = spec.credentials?.length
    ? `, with the credentials ${describeCredentials(spec)}`
    : '';
  const { id, keepIdentity, sourceIsGone } = spec.fromBackup ?? {};
  const source = id
    ? `, as ${keepIdentity ? 'a recovery' : 'a clone'} from the backup ${id}`
    : '';
  const word = sourceIsGone ? ', on the word that its source is gone' : '';
  return {
    reason: 'Created',
    did: `created the cluster for ${spec.owner}${nodes}${others}${credentials}${source}${word}`,
  };
}

export function describeUpdate(
  before: ClusterSpec,
  after: ClusterSpec,
  acceptLoss?: boolean,
): Change {
  const changes = changedFields(before, after).map(field => {
    const { log } = FIELD_POLICIES[field];
    return log === 'name'
      ? field
      : `${field} to ${log === 'value' ? after[field] : log(after)}`;
  });
  const loss = acceptLoss ? ', and accepted any loss' : '';
  return {
    reason: 'Updated',
    did: `changed ${changes.join('; ') || 'only defaults'}${loss}`,
  };
}
