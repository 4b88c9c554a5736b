import { hash } from 'node:crypto';
import { ConflictError, InputError } from '@backstage/errors';
import { z } from 'zod';
import { adoptFields } from '../../../kube/adoptFields';
import {
  isQuotaUncounted,
  isTerminating,
  isUnreadableObject,
} from '../../../kube/errors';
import { ignoreStatus, isKubeError } from '../../../kube/KubeApiError';
import {
  type ApplyOptions,
  FIELD_MANAGER,
  KubeClient,
} from '../../../kube/KubeClient';
import type { KubeObject, ManagedFields } from '../../../kube/objects';
import { redact } from '../../../util/redact';
import { retryWhile } from '../../../util/timing';
import { listOf } from '../../../util/untrusted';
import type { AdmissionWarnings } from './AdmissionWarnings';
import { blameApi, PlacedObject } from './placeObjects';

/** Whose fields an apply takes over, so that it removes those that the manifest lacks. */
export interface Ownership {
  manager?: string;
  /** Also take over what was set by hand with kubectl, and not only what kubectl applied. */
  undoesEdits?: boolean;
}

/** What an apply needs to know of an object that exists. */
export interface Existing {
  /** The managers that will keep fields of their own in it, apart from its status. */
  otherManagers: ManagedFields[];
  mustAdopt: boolean;
  /** Equal for two objects only if they are the same in every field. */
  digest: string;
  labels?: Record<string, string>;
  isBeingDeleted: boolean;
}

const RETRIES = { tries: 8, baseMs: 50, maxMs: 2_000 };
// Large CRDs take seconds each, and share the API server's cores. It gives up on a write after 34 s.
const APPLY_TIMEOUT_MS = 40_000;
// The managers of `kubectl apply` with and without --server-side. The first keeps the annotation of the second under a third name.
const KUBECTL_APPLY = /^kubectl(-client-side-apply|-last-applied)?$/;
// To drop the annotation of `kubectl rollout restart` would restart the pods again.
const KUBECTL_ANY = /^kubectl(?!-rollout)/;

const managersSchema = listOf(
  z.object({
    manager: z.string().default(''),
    operation: z.string(),
    subresource: z.string().optional(),
  }),
  100,
).catch([]);

/** The managers of an object's content, as opposed to its status or scale. */
export function managersOf({ metadata }: KubeObject): ManagedFields[] {
  return managersSchema
    .parse(metadata.managedFields)
    .filter(({ subresource }) => !subresource);
}

/** An API server always writes an object's fields in one order, but leaves out the kind in a list. */
export function digestOf(object: KubeObject): string {
  const fields = { ...object, apiVersion: undefined, kind: undefined };
  return hash('sha256', JSON.stringify(fields));
}

/** Says where the refused object was written. Errors that are no refusal are returned unchanged. */
function blameObject(error: unknown, object: PlacedObject): unknown {
  const { origin, type, metadata, body } = object;
  const subject = `${origin}: ${type.kind} "${metadata.name}"`;
  if (isTerminating(error)) {
    const doomed = isKubeError(error, 403) ? 'namespace' : 'CRD';
    const name = doomed === 'CRD' ? type.plural : metadata.namespace;
    return beingDeleted(subject, `${doomed} ${name}`);
  }
  if (
    !isKubeError(error, 400, 403, 404, 409, 413, 422) &&
    !isUnreadableObject(error)
  ) {
    return blameApi(error, type.apiVersion, origin);
  }
  const cause =
    type.kind === 'Secret' ? redact(error.message, body) : error.message;
  const advice = /is immutable/.test(cause)
    ? '. Give it a new name, or delete it first.'
    : '';
  return new InputError(`${subject}: ${cause}${advice}`);
}

export function beingDeleted(subject: string, what: string): ConflictError {
  return new ConflictError(
    `${subject}: the ${what} is being deleted. Try again once it is gone. If it stays, a finalizer holds it, which \`kubectl describe\` names.`,
  );
}

/** Applies single objects as `kubectl apply --server-side --force-conflicts` does. */
export class Applier {
  private readonly manager: string;
  private readonly adopts: RegExp;
  private readonly signal: AbortSignal;

  constructor(
    readonly client: KubeClient,
    { manager = FIELD_MANAGER, undoesEdits }: Ownership,
    private readonly warnings?: AdmissionWarnings,
  ) {
    this.manager = manager;
    this.signal = client.signal;
    this.adopts = undoesEdits ? KUBECTL_ANY : KUBECTL_APPLY;
  }

  describe(live: KubeObject): Existing {
    const others = managersOf(live).filter(
      ({ manager }) => manager !== this.manager,
    );
    return {
      otherManagers: others.filter(entry => !this.isAdoptable(entry)),
      mustAdopt: others.some(entry => this.isAdoptable(entry)),
      digest: digestOf(live),
      labels: live.metadata.labels,
      isBeingDeleted: Boolean(live.metadata.deletionTimestamp),
    };
  }

  /** Applies as a dry run, and gives the object as it would be. Undefined if that is not known. */
  check(
    object: PlacedObject,
    existing?: Existing,
  ): Promise<KubeObject | undefined> {
    const { client } = this;
    return this.attempt(object, async () => {
      try {
        return await client.apply(object, {
          ...this.optionsFor(object),
          dryRun: true,
        });
      } catch (error) {
        // The object may be invalid only beside fields that it will lose, such as a port of the same name.
        if (
          !existing?.mustAdopt ||
          !isKubeError(error, 422) ||
          /immutable/.test(error.message)
        ) {
          throw error;
        }
        // An API server validates a new object before it finds that the name is taken.
        await ignoreStatus(409, client.create(object, true));
        return undefined;
      }
    });
  }

  apply(
    object: PlacedObject,
    existing?: Existing,
  ): Promise<{ live: KubeObject; isNew: boolean }> {
    const { client } = this;
    return this.attempt(object, async () => {
      if (existing?.mustAdopt) {
        await this.adopt(object);
      }
      let isNew = false;
      const live = await client.apply(object, {
        ...this.optionsFor(object),
        onCreated() {
          isNew = true;
        },
      });
      return { live, isNew };
    });
  }

  private optionsFor(object: PlacedObject): ApplyOptions {
    return {
      manager: this.manager,
      timeoutMs: APPLY_TIMEOUT_MS,
      onWarnings: headers => this.warnings?.add(object, headers),
    };
  }

  private isAdoptable({ manager, subresource }: ManagedFields): boolean {
    return !subresource && this.adopts.test(manager);
  }

  private async adopt(object: PlacedObject): Promise<void> {
    const live = await this.client.get(object.type, object.metadata);
    if (live) {
      await adoptFields(this.client, object, live, this.manager, entry =>
        this.isAdoptable(entry) ? entry.fieldsV1 : undefined,
      );
    }
  }

  /** Repeats a write that the API server has put off, which writes side by side can cause. */
  private attempt<T>(
    object: PlacedObject,
    write: () => Promise<T>,
  ): Promise<T> {
    return retryWhile(
      error => isKubeError(error, 409, 429) || isQuotaUncounted(error),
      { ...RETRIES, signal: this.signal },
      write,
    ).catch(error => Promise.reject(blameObject(error, object)));
  }
}
