import { InputError } from '@backstage/errors';
import { retryWhile } from '../../../util/timing';
import { isNamespace, PlacedObject } from './placeObjects';

// How admission refuses an object because of another one, by the kind of that other one. The group is its name.
const DEPENDS_ON: Array<[string, RegExp]> = [
  ['ServiceAccount', /serviceaccount "([^"]+)" not found/],
  ['RuntimeClass', /RuntimeClass "([^"]+)" not found/],
  ['PriorityClass', /no PriorityClass with name (\S+) was found/],
  ['ResourceQuota', /(?:exceeded|failed) quota: ([^,:]+)/],
  ['LimitRange', /(?:maximum|minimum) \S+ usage per|limit to request ratio/],
];
// About 3 s in all.
const RETRIES = { tries: 8, baseMs: 50, maxMs: 1_000 };

/** Whether the refusal rests on the state of another object, which the same request changes. */
export function isOutdatedRefusal(
  error: unknown,
  all: PlacedObject[],
): boolean {
  return DEPENDS_ON.some(([kind, pattern]) => {
    const match = error instanceof InputError && pattern.exec(error.message);
    return (
      match &&
      all.some(
        ({ type, metadata: { name } }) =>
          type.kind === kind && name === (match[1] ?? name),
      )
    );
  });
}

/** An API server takes up a CRD's new version or schema only after it has stored it, and no status says when. */
function mayBeStaleCrd(error: unknown, { awaitsCrd }: PlacedObject): boolean {
  return awaitsCrd && error instanceof InputError;
}

/** Repeats a custom object's dry run for a moment while it is refused. */
export function despiteStaleCrd<T>(
  object: PlacedObject,
  check: () => Promise<T>,
): Promise<T> {
  return retryWhile(error => mayBeStaleCrd(error, object), RETRIES, check);
}

/** Repeats a write for a moment while it is refused because of another object of the request, since the API server's caches may lag behind that one. */
export function despiteStaleCaches<T>(
  object: PlacedObject,
  all: PlacedObject[],
  write: () => Promise<T>,
): Promise<T> {
  const mayBeStale = (error: unknown): boolean =>
    mayBeStaleCrd(error, object) ||
    isOutdatedRefusal(error, all) ||
    (/violates PodSecurity/.test(String(error)) && all.some(isNamespace));
  return retryWhile(mayBeStale, RETRIES, write);
}
