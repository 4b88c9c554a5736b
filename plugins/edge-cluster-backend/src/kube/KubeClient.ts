import http, { IncomingMessage } from 'node:http';
import https from 'node:https';
import { parseJson } from '../util/json';
import { untilAborted } from '../util/timing';
import { KubeApiError, unless } from './KubeApiError';
import {
  KubeObject,
  Manifest,
  ObjectName,
  resourcePath,
  ResourceType,
  toDocument,
} from './objects';
import { Query, requestUrl, Transport } from './transport';

export const FIELD_MANAGER = 'edge-cluster';

const TIMEOUT_MS = 15_000;
const LARGEST_ANSWER = 64 * 1024 * 1024;
const PAGE_SIZE = 500;
const MOST_PAGES = 200;

export interface KubeRequest {
  path: string;
  method?: string;
  query?: Query;
  body?: unknown;
  contentType?: string;
  accept?: string;
  timeoutMs?: number;
}

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface ApplyOptions {
  manager?: string;
  dryRun?: boolean;
}

interface ListPage {
  metadata?: { continue?: string; resourceVersion?: string };
}

function writeQuery(dryRun?: boolean): Query {
  return { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined };
}

async function readText(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_ANSWER) {
      throw new Error(
        `the API server's answer is larger than ${LARGEST_ANSWER} bytes`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/**
 * Speaks raw JSON to one API server. The client library's serialiser drops fields that are
 * named like reserved words, and it sets no timeout.
 */
export class KubeClient {
  constructor(
    readonly transport: Transport,
    private readonly signals: AbortSignal[] = [],
  ) {}

  /** The same connection, with every call ended by `signal` too. */
  withSignal(signal: AbortSignal): KubeClient {
    return new KubeClient(this.transport, [...this.signals, signal]);
  }

  /** Sends a request and hands a successful response to `read`. The timeout covers both. */
  async exchange<T>(
    request: KubeRequest,
    read: (response: IncomingMessage) => Promise<T>,
  ): Promise<T> {
    const timeoutMs = request.timeoutMs ?? TIMEOUT_MS;
    const controller = new AbortController();
    const timer = setTimeout(
      () =>
        controller.abort(new Error(`no answer within ${timeoutMs / 1000} s`)),
      timeoutMs,
    );
    const signal = AbortSignal.any([...this.signals, controller.signal]);
    try {
      const response = await untilAborted(this.send(request, signal), signal);
      const { statusCode = 500, headers } = response;
      if (statusCode >= 300) {
        throw new KubeApiError(
          statusCode,
          parseJson(await readText(response)),
          headers['retry-after'],
        );
      }
      return await read(response);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      clearTimeout(timer);
    }
  }

  async text(request: KubeRequest): Promise<string> {
    return this.exchange(request, readText);
  }

  async json<T>(request: KubeRequest): Promise<T> {
    const answer = parseJson(await this.text(request));
    if (typeof answer !== 'object' || answer === null) {
      throw new Error('the API server did not answer with a JSON object');
    }
    return answer as T;
  }

  /** Undefined if there is no such object. */
  get<T extends KubeObject>(
    type: ResourceType,
    name: ObjectName,
  ): Promise<T | undefined> {
    return unless(404, this.json<T>({ path: resourcePath(type, name) }));
  }

  async *pages<Page extends ListPage>(
    request: KubeRequest,
  ): AsyncGenerator<Page> {
    let next: string | undefined;
    for (let count = 0; count < MOST_PAGES; count++) {
      const page = await this.json<Page>({
        ...request,
        query: { ...request.query, limit: PAGE_SIZE, continue: next },
      });
      yield page;
      next = page.metadata?.continue;
      if (!next) {
        return;
      }
    }
    throw new Error(`the list has more than ${PAGE_SIZE * MOST_PAGES} objects`);
  }

  async list<T extends KubeObject>(
    type: ResourceType,
    { namespace, ...query }: ListOptions = {},
  ): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages<ListPage & { items?: T[] }>({
      path: resourcePath(type, { namespace }),
      query,
    })) {
      items.push(...(page.items ?? []));
    }
    return items;
  }

  create<T extends KubeObject>(object: Manifest, dryRun?: boolean): Promise<T> {
    const path = resourcePath(object.type, {
      namespace: object.metadata.namespace,
    });
    return this.json({
      method: 'POST',
      path,
      query: writeQuery(dryRun),
      body: toDocument(object),
    });
  }

  /** Replaces the object. With a `resourceVersion`, a newer one gives a 409. */
  replace<T extends KubeObject>(
    object: Manifest,
    dryRun?: boolean,
  ): Promise<T> {
    const path = resourcePath(object.type, object.metadata);
    return this.json({
      method: 'PUT',
      path,
      query: writeQuery(dryRun),
      body: toDocument(object),
    });
  }

  /** Server-side apply, taking over any field that another manager has changed. */
  apply<T extends KubeObject>(
    object: Manifest,
    { manager = FIELD_MANAGER, dryRun }: ApplyOptions = {},
  ): Promise<T> {
    return this.json({
      method: 'PATCH',
      path: resourcePath(object.type, object.metadata),
      query: { ...writeQuery(dryRun), fieldManager: manager, force: true },
      contentType: 'application/apply-patch+yaml',
      body: toDocument(object),
    });
  }

  /** An array is a JSON patch, and an object a merge patch. */
  patch<T extends KubeObject>(path: string, patch: object): Promise<T> {
    return this.json({
      method: 'PATCH',
      path,
      query: writeQuery(),
      contentType: `application/${
        Array.isArray(patch) ? 'json' : 'merge'
      }-patch+json`,
      body: patch,
    });
  }

  /** A missing object counts as deleted. With a `uid`, another object of that name gives a 409. */
  async delete(
    type: ResourceType,
    target: ObjectName & { uid?: string },
  ): Promise<void> {
    const body = {
      propagationPolicy: 'Background',
      preconditions: { uid: target.uid },
    };
    await unless(
      404,
      this.text({ method: 'DELETE', path: resourcePath(type, target), body }),
    );
  }

  private async send(
    request: KubeRequest,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const { url, options } = await this.transport.connection();
    const {
      method = 'GET',
      accept = 'application/json',
      contentType = 'application/json',
    } = request;
    const body =
      request.body === undefined ? undefined : JSON.stringify(request.body);
    const headers = {
      ...options.headers,
      Accept: accept,
      'User-Agent': FIELD_MANAGER,
      ...(body && {
        'Content-Type': contentType,
        'Content-Length': Buffer.byteLength(body),
      }),
    };
    return new Promise((resolve, reject) => {
      const target = requestUrl(url, request.path, request.query);
      const outgoing = (url.protocol === 'http:' ? http : https).request(
        target,
        { ...options, method, headers, signal },
        resolve,
      );
      let answered = false;
      outgoing.once('response', () => {
        answered = true;
      });
      outgoing.on('error', (error: NodeJS.ErrnoException) => {
        // The server may close a kept-alive socket just as it is reused.
        if (
          outgoing.reusedSocket &&
          error.code === 'ECONNRESET' &&
          method === 'GET' &&
          !answered
        ) {
          resolve(this.send(request, signal));
        } else {
          reject(error);
        }
      });
      outgoing.end(body);
    });
  }
}
