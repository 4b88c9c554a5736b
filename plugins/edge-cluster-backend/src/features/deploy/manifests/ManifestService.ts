import { ConflictError, InputError, NotAllowedError } from '@backstage/errors';
import {
  AppliedManifests,
  manifestsRequestSchema,
  parseDurationSeconds,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { MIN_TOKEN_SECONDS } from '../../../config/readSettings';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds } from '../../../kube/objects';
import { parseManifestsFor } from '../../../yaml/parseManifests';
import { applyObjects } from './applyObjects';
import { outcomeOfGoneJob } from './goneJob';
import { revokeGrant } from '../../access/credentials/grants';
import { PlacedObject, placeObjects } from './placeObjects';
import { ObjectState, stateOf } from './readiness';
import { errorMessage } from '../../../util/errorMessage';
import { sleep } from '../../../util/timing';
import { blameWebhook } from '../blameWebhook';
import type { Caller } from '../../../api/authorization/Caller';
import { grantToCaller } from '../../access/credentials/issueCredential';
import { noteChange } from '../../../api/noteChange';
import { requestSweep } from '../../access/requestSweep';
import type { TenantAccess } from '../../../api/TenantAccess';

const MAX_OBJECTS = 1_000;
const MAX_OBJECTS_NAMED = 5;
const POLL_MS = 500;
// So that pipelines and add-ons do not drop each other's fields.
const MANAGER = 'edge-cluster-apply';

function describeObjects(objects: PlacedObject[]): string {
  const named = objects
    .slice(0, MAX_OBJECTS_NAMED)
    .map(({ type, metadata }) => `${type.kind}/${metadata.name}`)
    .join(', ');
  const others = objects.length - MAX_OBJECTS_NAMED;
  return others > 0 ? `${named} and ${others} more` : named;
}

export async function applyAndNote(
  client: KubeClient,
  objects: PlacedObject[],
  dryRun: boolean | undefined,
  afterWrites: (did: string) => Promise<void>,
): Promise<void> {
  let outcome: string | undefined;
  try {
    await applyObjects(client, objects, {
      manager: MANAGER,
      dryRun,
      onChecked: () => {
        outcome = 'failed partway through applying';
      },
    });
    outcome &&= 'applied';
  } catch (error) {
    // A 503 would invite a repeat, which would run out of time in the same way.
    throw client.signal.aborted
      ? new ConflictError(
          `The cluster is too slow for ${
            objects.length
          } objects in one request: ${errorMessage(error)}. ${
            outcome ? 'Some' : 'None'
          } were applied. Send fewer at a time.`,
        )
      : error;
  } finally {
    if (outcome) {
      await afterWrites(`${outcome} ${describeObjects(objects)}`);
    }
  }
}

/** The tenant refuses an editor what its role lacks, such as a RoleBinding. */
function isDeniedByRbac(error: unknown): error is Error {
  return (
    error instanceof Error &&
    / is forbidden: User "[^"]+" cannot \w+ resource/.test(error.message)
  );
}

function isWebhookConfiguration({ type }: PlacedObject): boolean {
  return /^(Validating|Mutating)WebhookConfiguration$/.test(type.kind);
}

async function readState(
  client: KubeClient,
  object: PlacedObject,
): Promise<ObjectState> {
  const { type, metadata } = object;
  const live = await client.get(type, metadata);
  const isJob =
    type.apiVersion === Kinds.Job.apiVersion && type.kind === Kinds.Job.kind;
  return {
    ...stateOf(object, live),
    ...(isJob && !live && (await outcomeOfGoneJob(client, metadata))),
  };
}

async function waitForObjects(
  client: KubeClient,
  objects: PlacedObject[],
  deadline: number,
): Promise<AppliedManifests> {
  const states: ObjectState[] = [];
  for (;;) {
    for (const [index, object] of objects.entries()) {
      if (states[index]?.state !== 'Ready') {
        states[index] = await readState(client, object);
      }
    }
    const ready = states.every(({ state }) => state === 'Ready');
    if (
      ready ||
      states.some(({ state }) => state === 'Failed') ||
      Date.now() >= deadline
    ) {
      return { ready, objects: states };
    }
    await sleep(POLL_MS);
  }
}

/** Applies a caller's manifests with a token like the one in their kubeconfig, never with the backend's certificate. */
export class ManifestService {
  constructor(private readonly access: TenantAccess) {}

  async apply(
    caller: Caller,
    name: string,
    body: unknown,
    { dryRun }: { dryRun?: boolean },
  ): Promise<AppliedManifests> {
    const {
      content,
      files = [],
      namespace = 'default',
      waitFor = '0s',
      onlyWait,
    } = parseInput(manifestsRequestSchema, body, 'manifests request');
    const deadline = Date.now() + Number(parseDurationSeconds(waitFor)) * 1000;
    return this.access.inside(caller, name, 'deploy', async tenant => {
      const written = await parseManifestsFor(tenant.client, [
        ...(content === undefined ? [] : [{ name: 'content', content }]),
        ...files,
      ]);
      if (written.length === 0 || written.length > MAX_OBJECTS) {
        throw new InputError(
          `Invalid manifests request. content: must hold 1 to ${MAX_OBJECTS} objects, not ${written.length}`,
        );
      }
      const scope = tenant.standing.scopeToDeploy([
        ...new Set(
          written.map(({ metadata }) => metadata.namespace ?? namespace),
        ),
      ]);
      const grant = await grantToCaller(
        tenant,
        { scope, purpose: 'deploy' },
        MIN_TOKEN_SECONDS,
      ).catch(error => {
        throw blameWebhook(error);
      });
      const client = tenant.withToken(grant.token);
      try {
        const objects = await placeObjects(client, written, namespace);
        if (!onlyWait) {
          await applyAndNote(client, objects, dryRun, async did => {
            await noteChange(caller, tenant, {
              reason: 'ManifestsApplied',
              did,
            });
            if (objects.some(isWebhookConfiguration)) {
              requestSweep(tenant);
            }
          });
        }
        return await waitForObjects(client, objects, dryRun ? 0 : deadline);
      } catch (error) {
        throw isDeniedByRbac(error)
          ? new NotAllowedError(error.message)
          : blameWebhook(error);
      } finally {
        client.transport.close();
        // If this fails, the token still expires.
        await revokeGrant(tenant.client, grant.id).catch(() => {});
      }
    });
  }
}
