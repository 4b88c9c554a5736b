import { LRUCache } from 'lru-cache';
import { hashOf } from './json';

/** Caches up to `max` results of a pure function. The arguments may be secrets, so only digests are kept. */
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
