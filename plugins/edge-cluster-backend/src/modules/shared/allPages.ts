import type {
  ListQuery,
  Page,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

const MAX_PAGE_ROWS = 1000;

/** Every page of one of the REST API's lists. */
export async function allPages<Read extends Page<unknown>>(
  read: (query: ListQuery) => Promise<Read>,
): Promise<Read[]> {
  const pages: Read[] = [];
  let cursor: string | undefined;
  do {
    const page = await read({ limit: MAX_PAGE_ROWS, cursor });
    pages.push(page);
    cursor = page.pageInfo.nextCursor;
  } while (cursor);
  return pages;
}
