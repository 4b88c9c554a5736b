import { normalizeOwner } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  logWarning,
  type ReconcileContext,
} from '../../../engine/ReconcileContext';
import { type NotReady, stalled } from '../../../engine/results';
import { Host } from '../../../hosts/Host';
import { deadline, untilAborted } from '../../../util/timing';

const RECHECK_MS = 10_000;
const TIMEOUT_MS = 3_000;

/** Claims the cluster's name in the database, and gives the host that has the name. */
export async function claimName({
  host,
  nameClaims,
  writer: { cluster },
}: ReconcileContext): Promise<string> {
  const { metadata, spec, status } = cluster;
  const claiming = nameClaims.claim(metadata.name, host, {
    uid: metadata.uid,
    owner: normalizeOwner(spec.owner) ?? '',
  });
  if (
    !status?.acceptedSpec ||
    status.conditions.some(({ reason }) => reason === 'NameTaken')
  ) {
    return claiming;
  }
  // A cluster that has had its name keeps it while the database is down.
  return untilAborted(claiming, deadline(TIMEOUT_MS, 'no answer')).catch(
    error => {
      logWarning(
        host,
        cluster,
        "Cannot record a cluster's name in the database",
        error,
      );
      return host.name;
    },
  );
}

export function nameConflict(
  host: Host,
  nameHost: string,
): NotReady | undefined {
  const message = `A cluster on the host "${nameHost}" already has this name.`;
  return nameHost === host.name
    ? undefined
    : { ...stalled('NameTaken', message), recheckInMs: RECHECK_MS };
}
