import type { Entry } from './StoreIndex';

/**
 * The ids to prune from one cluster's backups, which come newest first. Each reason has its own count.
 * Those taken on demand stay. So do those that are not whole or that no key opens, which do not count either.
 */
export function surplusBackups(entries: Entry[], keep: number): string[] {
  const counts = new Map<string, number>();
  return entries.flatMap(({ summary: { id, reason }, spec, isWhole }) => {
    if (!spec || !isWhole || reason === 'OnDemand') {
      return [];
    }
    const count = (counts.get(reason) ?? 0) + 1;
    counts.set(reason, count);
    return count > keep ? [id] : [];
  });
}
