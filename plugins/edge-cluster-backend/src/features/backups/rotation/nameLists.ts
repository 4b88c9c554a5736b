// An entry of the history is cut at 1,024 bytes, and needs room for its own words.
const MAX_LIST_LENGTH = 900;
/** docs/limits.md states this. */
const MAX_LISTS = 30;

/** Splits names into lists that each fit an entry of the history. The last list counts the names that have no room. */
export function nameLists(names: string[]): string[] {
  const lists: string[] = [];
  for (const [index, name] of names.entries()) {
    const last = lists.length - 1;
    if (last >= 0 && `${lists[last]}, ${name}`.length <= MAX_LIST_LENGTH) {
      lists[last] += `, ${name}`;
    } else if (lists.length < MAX_LISTS) {
      lists.push(name);
    } else {
      lists[last] += ` and ${names.length - index} more`;
      break;
    }
  }
  return lists;
}
