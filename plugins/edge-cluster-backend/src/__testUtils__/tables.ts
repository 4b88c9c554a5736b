export const CREATED = '2027-01-31T18:00:00Z';

/** What an API server prints for objects that all have these cells. */
export function tableOf(
  cells: Record<string, string>,
  ...objects: unknown[]
): object {
  return {
    columnDefinitions: Object.keys(cells).map(name => ({ name })),
    rows: objects.map(object => ({ cells: Object.values(cells), object })),
  };
}
