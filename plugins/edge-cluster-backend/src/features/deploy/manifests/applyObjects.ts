import { InputError } from '@backstage/errors';
import { holdsManifest } from '../../../kube/converge';
import { isKubeError, ignoreStatus } from '../../../kube/KubeApiError';
import type { ApplyOptions, KubeClient } from '../../../kube/KubeClient';
import { Kinds, KubeObject, manifest } from '../../../kube/objects';
import { redact } from '../../../util/redact';
import { sleep } from '../../../util/timing';
import { isCrd, PlacedObject } from './placeObjects';
import { ObjectState, stateOf } from './readiness';

// How admission refuses a pod that names an object which does not exist.
const ADMISSION_LACKS =
  /(?:serviceaccount|RuntimeClass) "([^"]+)" not found|no PriorityClass with name (\S+) was found/;
// An unknown field, a wrong type, or text that is no base64, quantity or time gives a 500.
const UNREADABLE_OBJECT = /typed patch|failed to convert/;
const CRD_TRIES = 100;
const CRD_POLL_MS = 100;

function isNamespace({ type }: PlacedObject): boolean {
  return type.apiVersion === 'v1' && type.kind === Kinds.Namespace.kind;
}

/** What others need to exist goes first. The rest keep the order in which they were written. */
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
      (isKubeError(error, 500) && UNREADABLE_OBJECT.test(error.message))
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

/** Has the API server judge each object. What an object needs from the others does not exist yet. */
async function check(
  client: KubeClient,
  objects: PlacedObject[],
  all: PlacedObject[],
  manager?: string,
): Promise<void> {
  const declared = new Set(
    all.filter(isNamespace).map(({ metadata }) => metadata.name),
  );
  const missing = new Set<string | undefined>();
  for (const name of declared) {
    if (!(await client.get(Kinds.Namespace, { name }))) {
      missing.add(name);
    }
  }
  for (const object of objects) {
    // Any namespace that exists will do to judge an object by.
    const metadata = missing.has(object.metadata.namespace)
      ? { ...object.metadata, namespace: 'kube-public' }
      : object.metadata;
    await apply(
      client,
      { ...object, metadata },
      { manager, dryRun: true },
    ).catch(error => {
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
    if (
      stateOf(crd, await client.get(crd.type, crd.metadata)).state === 'Ready'
    ) {
      return;
    }
    await sleep(CRD_POLL_MS);
  }
  throw new InputError(
    `${crd.origin}: the cluster does not serve the CRD "${crd.metadata.name}"`,
  );
}

/** Custom objects can be judged only once their CRD is there, so a new CRD is taken back if they fail. */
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
    await check(
      client,
      objects.filter(({ awaitsCrd }) => awaitsCrd),
      objects,
      manager,
    );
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
  await check(
    client,
    objects.filter(({ awaitsCrd }) => !awaitsCrd),
    objects,
    manager,
  );
  if (!dryRun) {
    onChecked?.();
    await applyCrds(client, objects, manager);
    for (const object of inOrder(objects).filter(other => !isCrd(other))) {
      await apply(client, object, { manager });
      if (isNamespace(object)) {
        // A pod is refused until its namespace has this, which a controller would add a moment later.
        await ignoreStatus(
          409,
          client.create(
            manifest(Kinds.ServiceAccount, {
              name: 'default',
              namespace: object.metadata.name,
            }),
          ),
        );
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
    states.push(
      stateOf(
        object,
        live && holdsManifest(live, object)
          ? live
          : await apply(client, object, { manager }),
      ),
    );
    if (!live && isCrd(object)) {
      await waitUntilServed(client, object);
    }
  }
  return states;
}
