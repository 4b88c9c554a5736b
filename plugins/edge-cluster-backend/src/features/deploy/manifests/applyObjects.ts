import { InputError } from '@backstage/errors';
import type { KubeClient } from '../../../kube/KubeClient';
import { groupKind } from '../../../kube/objects';
import { readLive } from '../../../kube/readLive';
import { isRecord } from '../../../util/json';
import { Readiness } from '../readiness';
import type { AdmissionWarnings } from './AdmissionWarnings';
import { Applier, Existing, Ownership } from './Applier';
import { addDefaultAccount, Checks } from './Checks';
import { DownWebhooks } from './DownWebhooks';
import { inBatches } from './inBatches';
import { isCrd, isNamespace, PlacedObject } from './placeObjects';
import { sideBySide } from './sideBySide';
import { despiteStaleCaches } from './staleCaches';
import { undo } from './undo';

export interface ApplyOptions extends Ownership {
  dryRun?: boolean;
  /** Called when the dry runs have passed, before the first write. */
  onChecked?(existing: Map<PlacedObject, Existing>): Promise<void>;
  /** It is shown each object as applied, and so need not read it. */
  readiness?: Readiness;
  warnings?: AdmissionWarnings;
}

const CRD_WAIT_MS = 40_000;
// Below this number, dry runs take too little time to be worth saving.
const MANY = 20;

/** Whether an object does nothing until another refers to it. */
function isInert({ type, body }: PlacedObject): boolean {
  const kind = groupKind(type);
  return kind === 'Service'
    ? !isRecord(body.spec) || (body.spec.type ?? 'ClusterIP') === 'ClusterIP'
    : ['ConfigMap', 'Secret', 'ServiceAccount'].includes(kind);
}

/**
 * The objects whose creation is their check, which halves their cost: they are created before anything is changed,
 * and can be deleted again without a trace. A quota among the objects would have to come first.
 */
function toCreateUnchecked(
  objects: PlacedObject[],
  existing: Map<PlacedObject, Existing>,
): PlacedObject[] {
  const inert = objects.filter(each => !existing.has(each) && isInert(each));
  const hasQuota = objects.some(({ type }) => type.kind === 'ResourceQuota');
  return inert.length < MANY || hasQuota ? [] : inert;
}

async function waitUntilServed(
  readiness: Readiness,
  crds: PlacedObject[],
): Promise<void> {
  const deadline = Date.now() + CRD_WAIT_MS;
  const states = await readiness.wait(deadline, crds);
  const index = states.findIndex(({ state }) => state === 'Failed');
  const unserved = index < 0 ? states.findIndex(each => each.message) : index;
  if (unserved >= 0) {
    const { name, message } = states[unserved];
    throw new InputError(
      `${crds[unserved].origin}: the cluster does not serve the CRD "${name}": ${message}`,
    );
  }
}

/**
 * Applies all the objects, or none if a dry run finds fault with any. Some faults show only once other objects exist,
 * as a custom object's do. The objects that this call has created are then deleted again, unless it has already changed another.
 */
export async function applyObjects(
  client: KubeClient,
  objects: PlacedObject[],
  options: ApplyOptions = {},
): Promise<void> {
  const { readiness = new Readiness(client, objects) } = options;
  const applier = new Applier(client, options, options.warnings);
  const existing = await readLive(client, objects, live =>
    applier.describe(live),
  );
  const checks = new Checks(applier, objects, existing, readiness);
  const unchecked = new Set(
    options.dryRun ? [] : toCreateUnchecked(objects, existing),
  );
  await checks.check(
    objects.filter(each => !each.awaitsCrd && !unchecked.has(each)),
  );
  if (options.dryRun) {
    checks.webhooks.assertNone();
  }
  await options.onChecked?.(existing);
  if (options.dryRun) {
    return;
  }
  // The UID of each object that was new.
  const created = new Map<PlacedObject, string>();
  // Once an existing object has changed, it may depend on the new ones, so they must stay.
  let canUndo = true;
  const webhooks = new DownWebhooks(objects);
  const write = async (object: PlacedObject): Promise<void> => {
    const { live, isNew } = await despiteStaleCaches(object, objects, () =>
      applier.apply(object, existing.get(object)),
    );
    readiness.saw(object, live);
    canUndo &&= isNew || isCrd(object) || isNamespace(object);
    if (isNew) {
      created.set(object, live.metadata.uid);
      if (isNamespace(object)) {
        await addDefaultAccount(client, object.metadata.name);
      }
    }
  };
  const applyAll = (batch: PlacedObject[]): Promise<void> =>
    sideBySide(
      batch.filter(each => !created.has(each) && !checks.unchanged.has(each)),
      object => webhooks.skipping(object, () => write(object)),
    );
  try {
    if (unchecked.size > 0) {
      await applyAll(
        objects.filter(each => isNamespace(each) && !existing.has(each)),
      );
      await applyAll([...unchecked]);
    }
    const crds = objects.filter(isCrd);
    await applyAll(crds);
    await waitUntilServed(readiness, crds);
    await checks.check(objects.filter(each => each.awaitsCrd));
    for (const batch of inBatches(objects.filter(each => !isCrd(each)))) {
      await applyAll(batch);
    }
  } catch (error) {
    // An object that a webhook has kept out may be what the refused one lacks.
    webhooks.assertNone();
    if (error instanceof InputError && canUndo) {
      await undo(client, created).catch(() => {});
    }
    throw error;
  }
  webhooks.assertNone();
}
