import type { RequestOptions } from 'node:https';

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
}

export type Query = Record<string, string | number | boolean | undefined>;

export function requestUrl(base: URL, path: string, query: Query = {}): URL {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/+$/, '') + path;
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) {
      url.searchParams.set(key, String(value));
    }
  }
  return url;
}
