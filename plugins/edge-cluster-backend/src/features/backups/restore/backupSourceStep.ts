import { InputError } from '@backstage/errors';
import { DONE, type NotReady, stalled, waiting } from '../../../engine/results';
import type { StatusPatch, Step, StepContext } from '../../../engine/Step';
import { BackupStore, type OpenBackup } from '../store/BackupStore';
import { UnusableBackupError } from '../store/format';
import { objectsWithId } from '../../../hosts/fleet';
import { assertFitsBackup } from '../../../model/backupRules';
import {
  createIdentityFiles,
  withEncryptionKeyOf,
} from '../../../pki/identity';
import { createRotatedKeys } from '../../../pki/rotatedKeys';
import type { Files } from '../../../kube/secrets';
import type { RetiredDevice } from '../../../model/revocations';
import { errorMessage } from '../../../util/errorMessage';
import { storeOf } from '../operations/Stage';
import {
  identityAfterRotation,
  identityInPlace,
} from '../rotation/keysAfterRotation';
import { keepRetired } from './keepRetired';

declare module '../../../engine/Step' {
  interface Outputs {
    /** The backup that a restore is staging, or why it cannot be used. */
    backup?: OpenBackup | NotReady;
  }
}

export const OPEN_BACKUP = 'open-backup';
const STORE_STALL_MS = 60_000;

interface Source {
  backup: OpenBackup;
  /** The keys that the cluster gets if it has none. */
  identity: Files;
  /** For a recovery: the store's list, which may be newer than the backup. */
  retiredNodes?: RetiredDevice[];
}

/** Opens the backup, and checks that it suits the cluster. An object that was applied by hand has passed none of the API's checks. */
async function open(
  { hosts, objects: { client }, plan, cluster, signal, status }: StepContext,
  store: BackupStore,
): Promise<Source> {
  const id = String(status.operation?.backupId);
  const backup = await store.open(id, signal);
  if (!backup) {
    throw new UnusableBackupError(id, 'is not in the store');
  }
  const { summary, contents } = backup;
  assertFitsBackup(plan.spec, contents.spec);
  if (plan.spec.storage.ephemeral) {
    throw new UnusableBackupError(id, 'cannot be put on ephemeral storage');
  }
  if (status.work?.kind === 'clone') {
    const identity = await createIdentityFiles(plan.id);
    return {
      backup,
      identity: withEncryptionKeyOf(contents.identity, identity),
    };
  }
  if (summary.clusterId !== plan.id) {
    throw new UnusableBackupError(id, "is another cluster's");
  }
  const withNewKeys = async (): Promise<Files> => ({
    ...contents.identity,
    ...(await createRotatedKeys(plan.id, String(status.operation?.startedAt))),
  });
  if (status.work?.kind === 'restore') {
    const kept = await identityInPlace(store, backup, signal, {
      client,
      cluster,
    });
    return { backup, identity: kept ?? (await withNewKeys()) };
  }
  if (status.work?.kind === 'recover') {
    const twin = objectsWithId(hosts, plan.id).find(
      ({ host, object }) =>
        object.metadata.uid !== cluster.metadata.uid && !host.clusters.error,
    );
    if (twin) {
      throw new UnusableBackupError(
        id,
        `is of the cluster "${twin.object.metadata.name}", which still exists`,
      );
    }
    const retiredNodes = await store.retiredNodes(plan.id, signal);
    const identity =
      (await identityAfterRotation(store, backup, signal)) ??
      (await withNewKeys());
    return { backup, identity, retiredNodes };
  }
  return { backup, identity: contents.identity };
}

/** What a cluster that is made from a backup takes over from the one that was backed up. */
function inheritedStatus(
  { plan, status }: StepContext,
  { summary, contents }: OpenBackup,
): StatusPatch {
  const { id, clusterId, completedAt } = summary;
  const {
    podNetwork = status.podNetwork,
    defaultApiPort,
    workerMemory,
  } = contents;
  return clusterId === plan.id
    ? {
        podNetwork,
        defaultApiPort,
        workerMemory,
        lastBackup: { id, completedAt },
      }
    : { podNetwork };
}

function whyUnusable(error: unknown): NotReady {
  const message = errorMessage(error);
  return error instanceof InputError
    ? { ...stalled('BackupRefused', message), recheckInMs: 30_000 }
    : {
        ...waiting('StoreUnavailable', message, STORE_STALL_MS),
        recheckInMs: 5_000,
      };
}

/** Opens the backup of a restore. It is the first step, since a new cluster must get its keys from the backup. */
export function createBackupSourceStep(store: BackupStore | undefined): Step {
  return {
    condition: 'BackupOpened',
    transient: true,
    needs: [],
    appliesTo: ({ status }) => status.work?.stage === 'Staging',
    async run(context) {
      const { runtime, status, host, cluster } = context;
      const isInPlace = status.work?.kind === 'restore';
      const source = await runtime
        .cached(OPEN_BACKUP, status.operation?.id, async () =>
          open(context, storeOf({ store })),
        )
        .catch(whyUnusable);
      if ('outcome' in source) {
        // A cluster that is restored in place goes on serving, and its operation reports the cause.
        return { ...(isInPlace ? DONE : source), outputs: { backup: source } };
      }
      const { backup, identity, retiredNodes = [] } = source;
      await keepRetired(host, cluster, retiredNodes);
      return {
        ...DONE,
        outputs: { backup, inheritedIdentity: identity },
        status: isInPlace ? {} : inheritedStatus(context, backup),
      };
    },
  };
}
