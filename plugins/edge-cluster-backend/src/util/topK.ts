const STRIDE = 61;

/** The first `count` items in this order, which must have no ties. For a few of many, it compares most items only once. */
export function topK<Item>(
  items: readonly Item[],
  count: number,
  compare: (a: Item, b: Item) => number,
): Item[] {
  const best: Item[] = [];
  let worstKept: Item | undefined;
  // In strides, since in a list that is in the opposite order, each item would beat all before it.
  for (let offset = 0; offset < STRIDE; offset++) {
    for (let index = offset; index < items.length; index += STRIDE) {
      const item = items[index];
      if (worstKept === undefined || compare(item, worstKept) < 0) {
        best.push(item);
      }
      if (best.length >= 2 * count) {
        best.sort(compare).length = count;
        worstKept = best[count - 1];
      }
    }
  }
  return best.sort(compare).slice(0, count);
}
