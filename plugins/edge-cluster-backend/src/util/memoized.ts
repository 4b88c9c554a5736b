import { LRUCache } from 'lru-cache';
import { hashOf } from './json';

/** For a pure function of JSON values. It keeps digests of the arguments, which may be keys, and no more than `max` results. */
export function memoized<Args extends unknown[], Result extends {}>(
  work: (...args: Args) => Result,
  max: number,
): (...args: Args) => Result {
  const results = new LRUCache<string, Result>({ max });
  return (...args) => {
    const key = hashOf(args);
    const result = results.get(key) ?? work(...args);
    results.set(key, result);
    return result;
  };
}
