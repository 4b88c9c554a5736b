import { ConflictError, NotAllowedError } from '@backstage/errors';
import {
  AppliedManifests,
  invalidField,
  manifestsRequestSchema,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noteChange } from '../../../api/noteChange';
import type { RouteRequest } from '../../../api/routing/Handlers';
import type { TenantAccess } from '../../../api/TenantAccess';
import { MIN_TOKEN_SECONDS } from '../../../config/readSettings';
import { quotesRbacDenial } from '../../../kube/errors';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds } from '../../../kube/objects';
import { errorMessage } from '../../../util/errorMessage';
import { sleep } from '../../../util/timing';
import { durationMs } from '../../../util/units';
import { parseManifestsFor } from '../../../yaml/parseManifests';
import { requestSweep, revokeGrant } from '../../access';
import { blameWebhook, grantToDeploy } from '../deployGrant';
import { applyObjects } from './applyObjects';
import { outcomeOfGoneJob } from './goneJob';
import { PlacedObject, placeObjects } from './placeObjects';
import { ObjectState, stateOf } from './readiness';

const MAX_OBJECTS = 1_000;
const MAX_OBJECTS_NAMED = 5;
const POLL_MS = 500;
// Differs from the add-ons' field manager, so that pipelines and add-ons do not drop each other's fields.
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
    if (client.signal.aborted) {
      const cause = errorMessage(error);
      const applied = outcome ? 'Some' : 'None';
      throw new ConflictError(
        `The cluster is too slow for ${objects.length} objects in one request: ${cause}. ${applied} were applied. Send fewer at a time.`,
      );
    }
    throw error;
  } finally {
    if (outcome) {
      await afterWrites(`${outcome} ${describeObjects(objects)}`);
    }
  }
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
export async function applyManifests(
  access: TenantAccess,
  { caller, name, body, options: { dryRun } }: RouteRequest<'applyManifests'>,
): Promise<AppliedManifests> {
  const {
    content,
    files = [],
    namespace = 'default',
    waitFor = '0s',
    onlyWait,
  } = parseInput(manifestsRequestSchema, body, 'manifests request');
  const deadline = Date.now() + durationMs(waitFor);
  return access.withTenant(caller, name, 'deploy', async tenant => {
    const written = await parseManifestsFor(tenant.client, [
      ...(content === undefined ? [] : [{ name: 'content', content }]),
      ...files,
    ]);
    if (written.length === 0 || written.length > MAX_OBJECTS) {
      const rule = `must hold 1 to ${MAX_OBJECTS} objects, not ${written.length}`;
      throw invalidField('manifests request', 'content', rule);
    }
    const namespaces = written.map(
      ({ metadata }) => metadata.namespace ?? namespace,
    );
    const scope = tenant.rights.scopeToDeploy([...new Set(namespaces)]);
    const grant = await grantToDeploy(tenant, scope, MIN_TOKEN_SECONDS);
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
      throw quotesRbacDenial(error)
        ? new NotAllowedError(error.message)
        : blameWebhook(error);
    } finally {
      client.transport.close();
      // If this fails, the token still expires.
      await revokeGrant(tenant.client, grant.id).catch(() => {});
    }
  });
}
