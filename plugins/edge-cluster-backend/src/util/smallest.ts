/** The first `count` items in this order. For a few of many, it compares most items only once. */
export function smallest<Item>(
  items: Iterable<Item>,
  count: number,
  compare: (a: Item, b: Item) => number,
): Item[] {
  const best: Item[] = [];
  let worstKept: Item | undefined;
  for (const item of items) {
    if (worstKept === undefined || compare(item, worstKept) < 0) {
      best.push(item);
    }
    if (best.length >= 2 * count) {
      best.sort(compare).length = count;
      worstKept = best[count - 1];
    }
  }
  return best.sort(compare).slice(0, count);
}
