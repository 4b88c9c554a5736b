import { InputError } from '@backstage/errors';
import type { OpenBackup } from '../store/BackupStore';
import { UnusableBackupError } from '../store/format';
import { objectsWithId } from '../../../hosts/fleet';
import { assertFitsBackup } from '../../../model/backupRules';
import type { RetiredDevice } from '../../../model/revocations';
import {
  createIdentityFiles,
  withEncryptionKeyOf,
} from '../../../pki/identity';
import type { Files } from '../../../kube/secrets';
import { errorMessage } from '../../../util/errorMessage';
import { stalled, NotReady, waiting } from '../../../engine/Step';
import { StageRun, storeOf } from './Stage';

const STORE_PATIENCE_MS = 60_000;

export interface Source {
  backup: OpenBackup;
  /** For the cluster, if it has none. */
  identity: Files;
  /** For a recovery: the newest list, which may be newer than the backup. */
  retiredNodes?: RetiredDevice[];
}

/** An object that was applied by hand has been through none of the API's checks. */
async function open(run: StageRun): Promise<Source> {
  const { parts, context, operation, work } = run;
  const { plan, cluster, signal } = context;
  const id = String(operation.backupId);
  const backup = await storeOf(run).open(id, signal);
  if (!backup) {
    throw new UnusableBackupError(id, 'is not in the store');
  }
  const { summary, contents } = backup;
  assertFitsBackup(plan.spec, contents.spec);
  if (plan.spec.storage.ephemeral) {
    throw new UnusableBackupError(id, 'cannot be put on ephemeral storage');
  }
  if (work.kind === 'clone') {
    const identity = await createIdentityFiles(plan.id);
    return {
      backup,
      identity: withEncryptionKeyOf(contents.identity, identity),
    };
  }
  if (summary.clusterId !== plan.id) {
    throw new UnusableBackupError(id, "is another cluster's");
  }
  const twin =
    work.kind === 'recover' &&
    objectsWithId(parts.hosts, plan.id).find(
      ({ host, object }) =>
        object.metadata.uid !== cluster.metadata.uid && !host.clusters.error,
    );
  if (twin) {
    throw new UnusableBackupError(
      id,
      `is of the cluster "${twin.object.metadata.name}", which still exists`,
    );
  }
  const retiredNodes =
    work.kind === 'recover'
      ? await storeOf(run).retiredNodes(plan.id, signal)
      : undefined;
  return { backup, identity: contents.identity, retiredNodes };
}

/** The operation's backup, once it is known to suit the cluster. */
export async function openBackup(run: StageRun): Promise<Source | NotReady> {
  const { context, operation } = run;
  try {
    return await context.runtime.cached('open-backup', operation.id, () =>
      open(run),
    );
  } catch (error) {
    const message = errorMessage(error);
    return error instanceof InputError
      ? { ...stalled('BackupRefused', message), recheckInMs: 30_000 }
      : {
          ...waiting('StoreUnavailable', message, STORE_PATIENCE_MS),
          recheckInMs: 5_000,
        };
  }
}
