import { SHORT_STALL_MS, waiting } from '../../../engine/results';
import { outputOf } from '../../../engine/Step';
import { podsOf } from '../../../engine/workloads/pods';
import { CONTROLLER_ACTOR, recordChange } from '../../../hosts/changeEvents';
import { hideFromWebhooks } from '../../../kube/admissionExemption';
import { Kinds } from '../../../kube/objects';
import { ordinalOf } from '../../../model/names';
import { createRotatedKeys } from '../../../pki/rotatedKeys';
import { metadataOf } from '../../../tenant/devices';
import { errorMessage } from '../../../util/errorMessage';
import { withTimeout } from '../../../util/timing';
import {
  type DatastoreMember,
  nodeNames,
  removeNodesExcept,
  saveRotatedKeys,
  scrub,
  withLeader,
} from '../../controlplane';
import {
  blockerOf,
  downtimeOf,
  type End,
  next,
  type Stage,
  type StageContext,
  type StageResult,
} from '../operations/Stage';
import { unrecordedOwnership } from '../runs/recordOwnership';
import { hasMadeKeys, ownNodes } from './keysAfterRotation';
import { nameLists } from './nameLists';

// A rotation goes Halting, Replacing, Resuming, Recording. It works on the datastore while no server runs, so nothing that
// is installed in the cluster can hold it up, and the datastore's pods run on, so ephemeral data stays. The write of the
// new keys is the last act of Replacing. Until then the cluster can start on its former keys, and afterwards it never does.

const DATASTORE_TIMEOUT_MS = 120_000;
const DATASTORE_RECHECK_MS = 2_000;

function failed(message: string): End {
  return { outcome: 'end', phase: 'Failed', message };
}

/** Adds names to the history. The operation's message has only counts, since everyone who is signed in can read it. */
async function recordNames(
  { host, cluster, operation }: StageContext,
  reason: string,
  did: string,
  names: string[],
): Promise<void> {
  for (const [index, list] of nameLists(names).entries()) {
    await recordChange(host, cluster, CONTROLLER_ACTOR, {
      id: `${operation.id}-${reason.toLowerCase()}-${index}`,
      reason,
      did: `${did}: ${list}`,
    });
  }
}

/** A stage that runs `work` on the datastore, once the servers and workers have stopped. */
function whileStopped(
  message: string,
  work: (context: StageContext, etcd: DatastoreMember) => Promise<StageResult>,
): Stage {
  return {
    message,
    mode: 'Frozen',
    stops: [['worker', 'server']],
    async run(context) {
      const { podLeft, signal } = context;
      const wait = podLeft
        ? waiting('Stopping', `Waiting for ${podLeft} to stop.`)
        : blockerOf(context, 'IdentityReady');
      if (wait) {
        return wait;
      }
      const members = await podsOf(context, 'datastore');
      return withTimeout(
        DATASTORE_TIMEOUT_MS,
        limit =>
          withLeader(context, members, limit, etcd => work(context, etcd)),
        { signal },
      ).catch(error => ({
        ...waiting(
          'Error',
          `Retrying after an error: ${errorMessage(error)}`,
          DATASTORE_TIMEOUT_MS,
        ),
        recheckInMs: DATASTORE_RECHECK_MS,
      }));
    },
    giveUp: (context, cause) =>
      hasMadeKeys(context)
        ? next('Resuming')
        : failed(
            `The rotation has failed, and earlier certificates and tokens may still work. Rotate the keys again once this is mended: ${cause}`,
          ),
  };
}

const Halting = whileStopped(
  'Stopping the servers, which ends every open connection.',
  async (context, etcd) => {
    const own = ownNodes(context.plan);
    const devices = (await nodeNames(etcd)).filter(
      name => !own.includes(name) && Number.isNaN(ordinalOf('worker', name)),
    );
    const did = 'is removing the devices that must enrol again';
    await recordNames(context, 'RotationRemovesDevices', did, devices);
    return next('Replacing', { devices: devices.length });
  },
);

const Replacing = whileStopped(
  'Removing earlier credentials, and replacing the keys.',
  async (context, etcd) => {
    const { plan, operation } = context;
    const keysRotatedAt = operation.startedAt;
    if (!hasMadeKeys(context)) {
      await scrub(etcd, 'nodes');
      await removeNodesExcept(etcd, ownNodes(plan));
      await saveRotatedKeys(
        context,
        await createRotatedKeys(plan.id, keysRotatedAt),
      );
    }
    return { ...next('Resuming'), status: { keysRotatedAt } };
  },
);

/** Names the Secrets in which a hostile admin may have hoped to catch a new token, and counts them. */
async function recordTokenSecrets(context: StageContext): Promise<number> {
  const tenant = outputOf(context, 'tenant');
  // Unlike a clone's, these Secrets are not filled again.
  const fieldSelector = 'type=kubernetes.io/service-account-token';
  const secrets = await tenant.listAs(Kinds.Secret, { fieldSelector }, item => {
    const { namespace, name } = metadataOf(item, 'Secret');
    return [`${namespace}/${name}`];
  });
  const did = 'has left a dead token in these Secrets';
  await recordNames(context, 'RotationLeftTokenSecrets', did, secrets);
  return secrets.length;
}

const Resuming: Stage = {
  message: 'Starting the servers with the new keys.',
  mode: 'ControlPlaneOnly',
  async run(context) {
    const blocker = blockerOf(context, 'ServerReady');
    if (blocker) {
      return blocker;
    }
    const downtimeSeconds = downtimeOf(context.work);
    // The cluster's admin decides how long these lists are, and must not keep the rotation from ending.
    const failures: string[] = [];
    const note = (what: string) => (error: unknown) => {
      failures.push(
        `The cluster's ${what} could not be checked. ${errorMessage(error)}.`,
      );
      return undefined;
    };
    await hideFromWebhooks(outputOf(context, 'tenant')).catch(note('webhooks'));
    const tokenSecrets = await recordTokenSecrets(context).catch(
      note('token Secrets'),
    );
    const found = { tokenSecrets, failure: failures.join(' ') || undefined };
    return { ...next('Recording', found), operation: { downtimeSeconds } };
  },
  // The end of the operation lets the owner mend the cluster, with a change or a restore.
  giveUp: (_, cause) =>
    failed(
      `The keys have been replaced, and every earlier certificate and token fails, but the cluster's API has not come back. ${cause}`,
    ),
};

function completed({ work }: StageContext, warning?: string): End {
  const { devices, tokenSecrets, failure } = work;
  const sentences = [
    'The keys have been replaced, and every earlier certificate and token fails.',
    devices && `Devices that must enrol again: ${devices}.`,
    tokenSecrets &&
      `ServiceAccount token Secrets that now hold a dead token: ${tokenSecrets}.`,
    (devices || tokenSecrets) &&
      "The cluster's history lists them, as far as it has room.",
    'Workloads, roles, webhooks and other Secrets are as they were. After a hostile admin, inspect them.',
    failure,
    warning,
  ];
  return {
    outcome: 'end',
    phase: 'Completed',
    message: sentences.filter(Boolean).join(' '),
  };
}

/** reconcileBackups tells the store of the rotation, so that no recovery brings the former keys back. */
const Recording: Stage = {
  message: 'Recording the rotation beside the backups.',
  mode: 'Running',
  run: async context =>
    context.store && unrecordedOwnership(context, context.cluster)
      ? waiting('RecordingRotation', Recording.message, SHORT_STALL_MS)
      : completed(context),
  giveUp: context =>
    completed(
      context,
      'The backup store has not recorded the rotation yet, which is tried again. Until a backup succeeds, a recovery may bring the former keys back.',
    ),
};

export const rotationStages = { Halting, Replacing, Resuming, Recording };
