import { InputError } from '@backstage/errors';
import { holdsManifest } from '../../../kube/converge';
import { isUnreadableObject } from '../../../kube/errors';
import { ignoreStatus, isKubeError } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, KubeObject, manifest } from '../../../kube/objects';
import { redact } from '../../../util/redact';
import { sleep } from '../../../util/timing';
import { isCrd, PlacedObject } from './placeObjects';
import { ObjectState, stateOf } from './readiness';

// How admission refuses a pod that names an object which does not exist.
const ADMISSION_LACKS =
  /(?:serviceaccount|RuntimeClass) "([^"]+)" not found|no PriorityClass with name (\S+) was found/;
const CRD_TRIES = 100;
const CRD_POLL_MS = 100;

interface ApplyOptions {
  manager?: string;
  dryRun?: boolean;
}

function isNamespace({ type }: PlacedObject): boolean {
  return type.apiVersion === 'v1' && type.kind === Kinds.Namespace.kind;
}

/** Puts first the objects that others depend on. The rest keep the order in which they were written. */
function inOrder(objects: PlacedObject[]): PlacedObject[] {
  const rank = (object: PlacedObject): number => {
    if (isCrd(object) || isNamespace(object)) {
      return 0;
    }
    return ['ServiceAccount', 'PriorityClass', 'RuntimeClass'].includes(
      object.type.kind,
    )
      ? 1
      : 2;
  };
  return [...objects].sort((a, b) => rank(a) - rank(b));
}

/** A refusal becomes an `InputError` that says where the object was written. */
async function apply(
  client: KubeClient,
  object: PlacedObject,
  options: ApplyOptions,
): Promise<KubeObject> {
  try {
    return await client.apply(object, options);
  } catch (error) {
    if (
      isKubeError(error, 400, 403, 404, 409, 413, 422) ||
      isUnreadableObject(error)
    ) {
      const cause =
        object.type.kind === 'Secret'
          ? redact(error.message, object.body)
          : error.message;
      throw new InputError(
        `${object.origin}: ${object.type.kind} "${object.metadata.name}": ${cause}`,
      );
    }
    throw error;
  }
}

/**
 * Applies as a dry run each object that does, or does not, depend on a CRD among the objects.
 * An object that lacks only a namespace, an account or a class that the others would create passes.
 */
async function check(
  client: KubeClient,
  all: PlacedObject[],
  { awaitsCrd, manager }: { awaitsCrd: boolean; manager?: string },
): Promise<void> {
  const missing = new Set<string | undefined>();
  for (const { metadata } of all.filter(isNamespace)) {
    if (!(await client.get(Kinds.Namespace, { name: metadata.name }))) {
      missing.add(metadata.name);
    }
  }
  for (const object of all.filter(each => each.awaitsCrd === awaitsCrd)) {
    // Any namespace that exists will do for a dry run.
    const metadata = missing.has(object.metadata.namespace)
      ? { ...object.metadata, namespace: 'kube-public' }
      : object.metadata;
    const options = { manager, dryRun: true };
    await apply(client, { ...object, metadata }, options).catch(error => {
      const needed = ADMISSION_LACKS.exec(error.message)
        ?.slice(1)
        .find(Boolean);
      if (!all.some(other => other.metadata.name === needed)) {
        throw error;
      }
    });
  }
}

async function waitUntilServed(
  client: KubeClient,
  crd: PlacedObject,
): Promise<void> {
  for (let tries = 0; tries < CRD_TRIES; tries++) {
    const live = await client.get(crd.type, crd.metadata);
    if (stateOf(crd, live).state === 'Ready') {
      return;
    }
    await sleep(CRD_POLL_MS);
  }
  throw new InputError(
    `${crd.origin}: the cluster does not serve the CRD "${crd.metadata.name}"`,
  );
}

/** Custom objects can be checked only once their CRD exists, so a new CRD is deleted again if they fail. */
async function applyCrds(
  client: KubeClient,
  objects: PlacedObject[],
  manager?: string,
): Promise<void> {
  const added: PlacedObject[] = [];
  try {
    for (const crd of objects.filter(isCrd)) {
      if (!(await client.get(crd.type, crd.metadata))) {
        added.push(crd);
      }
      await apply(client, crd, { manager });
    }
    for (const crd of objects.filter(isCrd)) {
      await waitUntilServed(client, crd);
    }
    await check(client, objects, { awaitsCrd: true, manager });
  } catch (error) {
    await Promise.allSettled(
      added.map(crd => client.delete(crd.type, crd.metadata)),
    );
    throw error;
  }
}

/** Applies all the objects, or none if the API server finds fault with any. `onChecked` is called before the first write. */
export async function applyObjects(
  client: KubeClient,
  objects: PlacedObject[],
  { manager, dryRun, onChecked }: ApplyOptions & { onChecked?(): void } = {},
): Promise<void> {
  await check(client, objects, { awaitsCrd: false, manager });
  if (!dryRun) {
    onChecked?.();
    await applyCrds(client, objects, manager);
    for (const object of inOrder(objects).filter(other => !isCrd(other))) {
      await apply(client, object, { manager });
      if (isNamespace(object)) {
        // Pods are refused until their namespace has its default ServiceAccount, which a controller would add only a moment later.
        const metadata = { name: 'default', namespace: object.metadata.name };
        const account = manifest(Kinds.ServiceAccount, metadata);
        await ignoreStatus(409, client.create(account));
      }
    }
  }
}

/** Applies again each object that is missing or has been changed, and gives the state of all. */
export async function repairObjects(
  client: KubeClient,
  objects: PlacedObject[],
  manager?: string,
): Promise<ObjectState[]> {
  const states: ObjectState[] = [];
  for (const object of inOrder(objects)) {
    const live = await client.get(object.type, object.metadata);
    const isIntact = live && holdsManifest(live, object);
    const current = isIntact ? live : await apply(client, object, { manager });
    states.push(stateOf(object, current));
    if (!live && isCrd(object)) {
      await waitUntilServed(client, object);
    }
  }
  return states;
}
