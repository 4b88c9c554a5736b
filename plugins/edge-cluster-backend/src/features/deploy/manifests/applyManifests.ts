import { ConflictError } from '@backstage/errors';
import {
  AppliedManifests,
  invalidField,
  manifestsRequestSchema,
  parseInput,
  Pruned,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noteChange } from '../../../api/noteChange';
import type { RouteRequest } from '../../../api/routing/Handlers';
import type { TenantAccess } from '../../../api/TenantAccess';
import type { KubeClient } from '../../../kube/KubeClient';
import { errorMessage } from '../../../util/errorMessage';
import { durationMs } from '../../../util/units';
import { requestSweep } from '../../access';
import { describeRef, InventoryChange } from '../inventories/InventoryChange';
import { Readiness, schedulingMsOf } from '../readiness';
import { AdmissionWarnings } from './AdmissionWarnings';
import { ApplyOptions, applyObjects } from './applyObjects';
import { asDeployer, PIPELINE_MANAGER } from './asDeployer';
import { describeObjects } from './describeObjects';
import { isWebhookConfiguration } from './DownWebhooks';
import { PlacedObject, placeObjects } from './placeObjects';
import { readManifests } from './readManifests';

const MAX_OBJECTS = 2_000;

interface Deployment
  extends Pick<ApplyOptions, 'dryRun' | 'readiness' | 'warnings'> {
  inventory?: InventoryChange;
  /** Called once objects have been written, also if the apply then failed. */
  afterWrites(did: string): Promise<void>;
}

/** Applies the objects, and prunes those that have left the inventory. */
export async function applyAndPrune(
  client: KubeClient,
  objects: PlacedObject[],
  { inventory, afterWrites, ...options }: Deployment,
): Promise<Pruned | undefined> {
  const names = describeObjects(objects.map(describeRef));
  let did: string | undefined;
  try {
    await applyObjects(client, objects, {
      ...options,
      manager: PIPELINE_MANAGER,
      async onChecked(existing) {
        await inventory?.begin(objects, existing);
        did = options.dryRun
          ? undefined
          : `failed partway through applying ${names}`;
      },
    });
    did &&= `applied ${names}`;
    const outcome = await inventory?.finish(client);
    if (did && outcome?.pruned.length) {
      did += `, and pruned ${describeObjects(outcome.pruned)}`;
    }
    return outcome;
  } catch (error) {
    // A 503 would invite a repeat, which would run out of time in the same way.
    if (client.signal.aborted) {
      const cause = errorMessage(error);
      const applied = did ? 'Some' : 'None';
      throw new ConflictError(
        `The cluster is too slow for ${objects.length} objects in one request: ${cause}. ${applied} were applied. Send fewer at a time.`,
      );
    }
    throw error;
  } finally {
    await Promise.all([inventory?.release(), did && afterWrites(did)]);
  }
}

export async function applyManifests(
  access: TenantAccess,
  { caller, name, body, options }: RouteRequest<'applyManifests'>,
): Promise<AppliedManifests> {
  const { dryRun } = options;
  const request = parseInput(manifestsRequestSchema, body, 'manifests request');
  const { namespace = 'default', onlyWait } = request;
  return access.withTenant(caller, name, 'deploy', async session => {
    const written = await readManifests(session, access.settings, request);
    if (written.length === 0 || written.length > MAX_OBJECTS) {
      const rule = `must hold 1 to ${MAX_OBJECTS} objects, not ${written.length}`;
      throw invalidField('manifests request', 'content', rule);
    }
    const inventory =
      request.inventory && !onlyWait
        ? await InventoryChange.open(session, request.inventory, options)
        : undefined;
    const namespaces = [
      ...written.map(({ metadata }) => metadata.namespace ?? namespace),
      ...(inventory?.namespaces ?? []),
    ];
    const deadline = Date.now() + durationMs(request.waitFor ?? '0s');
    return asDeployer(session, namespaces, async client => {
      const objects = (await placeObjects(client, written, namespace)).map(
        object => inventory?.label(object) ?? object,
      );
      const readiness = new Readiness(client, objects, {
        schedulingMs: schedulingMsOf(session.cluster),
      });
      const warnings = new AdmissionWarnings();
      const pruned = onlyWait
        ? undefined
        : await applyAndPrune(client, objects, {
            dryRun,
            inventory,
            readiness,
            warnings,
            async afterWrites(did) {
              const change = { reason: 'ManifestsApplied', did };
              await noteChange(caller, session, change);
              if (objects.some(isWebhookConfiguration)) {
                requestSweep(session);
              }
            },
          });
      const states = await readiness.wait(dryRun ? 0 : deadline);
      const ready = states.every(({ state }) => state === 'Ready');
      return { ready, objects: states, ...pruned, warnings: warnings.list() };
    });
  });
}
