import type { RequestOptions } from 'node:https';
import type { TenantBudget } from './TenantBudget';

/** How to reach an API server, with credentials that are valid now. */
export interface Connection {
  /** May have a path, which every request's path is appended to. */
  url: URL;
  options: RequestOptions;
}

export interface Transport {
  connection(): Promise<Connection>;
  /** Ends every open socket. */
  close(): void;
  /** Only a tenant has one. */
  allowance?: TenantBudget;
}

export type Query = Record<string, string | number | boolean | undefined>;

export function requestUrl(base: URL, path: string, query: Query = {}): URL {
  const url = new URL(base);
  const wanted = url.pathname.replace(/\/+$/, '') + path;
  url.pathname = wanted;
  // Encoding leaves a name such as ".." as it is, and it would then lead to another object.
  if (url.pathname !== wanted) {
    throw new Error('a name cannot be part of a URL path');
  }
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) {
      url.searchParams.set(key, String(value));
    }
  }
  return url;
}
