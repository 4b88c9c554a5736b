import http, { IncomingMessage } from 'node:http';
import https from 'node:https';
import { isRecord, parseJson } from '../util/json';
import { sleep, untilAborted } from '../util/timing';
import { asAccessUser, despiteAdmission } from './admissionExemption';
import { checkObject } from './checkObject';
import { KubeApiError, ignoreStatus } from './KubeApiError';
import {
  KubeObject,
  Manifest,
  ObjectName,
  resourcePath,
  ResourceType,
  toDocument,
} from './objects';
import { readAnswer } from './readAnswer';
import { itemsOf, ListReading, readList } from './readList';
import { Lane, parseTenantJson } from './TenantBudget';
import { Query, requestUrl, Transport } from './transport';

export const FIELD_MANAGER = 'edge-cluster';

const TIMEOUT_MS = 15_000;
const THROTTLED_TRIES = 4;
const MAX_THROTTLE_MS = 4_000;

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

export interface DeleteOptions {
  /** A later version of the object gives a 409. */
  resourceVersion?: string;
  keepDependents?: boolean;
}

function writeQuery(dryRun?: boolean): Query {
  return { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined };
}

/** How long to wait before a request that a busy server has not acted on is sent again. 0 if that is too long. */
function throttledForMs({ httpCode, retryAfterMs = 0 }: KubeApiError): number {
  return httpCode === 429 && retryAfterMs <= MAX_THROTTLE_MS ? retryAfterMs : 0;
}

/**
 * Speaks raw JSON to one API server. The client library's serialiser drops fields that are
 * named like reserved words, and it sets no timeout. A transport with an allowance leads to a
 * tenant, whose answers are bounded and checked.
 */
export class KubeClient {
  constructor(
    readonly transport: Transport,
    private readonly signals: AbortSignal[] = [],
    /** The client that this one was made from by `unrefused`. */
    private readonly admin?: KubeClient,
  ) {}

  /** The same connection, with every call ended by `signal` too. */
  withSignal(signal: AbortSignal): KubeClient {
    return new KubeClient(
      this.transport,
      [...this.signals, signal],
      this.admin?.withSignal(signal),
    );
  }

  /** For giving and taking access in a tenant: a client whose writes none of its webhooks or policies can refuse. */
  unrefused(): KubeClient {
    return this.admin
      ? this
      : new KubeClient(asAccessUser(this.transport), this.signals, this);
  }

  /** Aborts when any of this client's signals does. */
  get signal(): AbortSignal {
    return AbortSignal.any(this.signals);
  }

  /** Runs `work` once the tenant has room for more of its kind. A host always has. */
  async inTurn<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    const endTurn = await this.transport.allowance?.lanes[lane].take(
      this.signal,
    );
    try {
      return await work();
    } finally {
      endTurn?.();
    }
  }

  /** Sends a request and hands a successful response to `read`. The timeout covers both. */
  async exchange<T>(
    request: KubeRequest,
    read: (response: IncomingMessage, signal: AbortSignal) => Promise<T>,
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
      for (let tries = 1; ; tries++) {
        const response = await untilAborted(this.send(request, signal), signal);
        const { statusCode = 500, headers } = response;
        if (statusCode < 300) {
          return await read(response, signal);
        }
        const refusal = new KubeApiError(
          statusCode,
          await this.readStatus(response, signal),
          headers['retry-after'],
        );
        // In a tenant, a 429 also means that a budget holds a pod back.
        const pauseMs = !this.transport.allowance && throttledForMs(refusal);
        if (!pauseMs || tries === THROTTLED_TRIES) {
          throw refusal;
        }
        await sleep(pauseMs, signal);
      }
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      clearTimeout(timer);
    }
  }

  async text(request: KubeRequest): Promise<string> {
    const send = (): Promise<string> =>
      this.exchange(request, (response, signal) =>
        readAnswer(response, signal, this.transport.allowance),
      );
    return this.admin && request.method
      ? despiteAdmission(this.admin, send)
      : send();
  }

  async json<T>(request: KubeRequest): Promise<T> {
    return this.parse(await this.text(request)) as T;
  }

  /** The JSON object in an answer of this server. */
  parse(text: string): Record<string, unknown> {
    const { allowance } = this.transport;
    const answer = allowance
      ? allowance.timed(() => parseTenantJson(text))
      : parseJson(text);
    if (!isRecord(answer)) {
      throw new Error('the API server did not answer with a JSON object');
    }
    return answer;
  }

  /** Undefined if there is no such object. */
  get<T extends KubeObject>(
    type: ResourceType,
    name: ObjectName,
  ): Promise<T | undefined> {
    return ignoreStatus(
      404,
      this.object<T>({ path: resourcePath(type, name) }),
    );
  }

  /** Whole objects. */
  list<T extends KubeObject>(
    type: ResourceType,
    options: ListOptions = {},
  ): Promise<T[]> {
    return this.listAs(type, options, item => [
      this.asObject<T>(item, `list of ${type.plural}`),
    ]);
  }

  /** Keeps only what `keep` makes of each item, which nothing has checked yet. */
  listAs<Row>(
    type: ResourceType,
    {
      namespace,
      accept,
      heaviest,
      ...query
    }: ListOptions &
      Pick<KubeRequest, 'accept'> &
      Pick<ListReading<Row>, 'heaviest'>,
    keep: (item: unknown) => Row[],
  ): Promise<Row[]> {
    const what = `list of ${type.plural}`;
    return readList(this, {
      what,
      request: { path: resourcePath(type, { namespace }), query, accept },
      heaviest,
      rowsOf: page => itemsOf(page.items, what).flatMap(keep),
    });
  }

  create<T extends KubeObject>(object: Manifest, dryRun?: boolean): Promise<T> {
    const path = resourcePath(object.type, {
      namespace: object.metadata.namespace,
    });
    return this.object({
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
    return this.object({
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
    return this.object({
      method: 'PATCH',
      path: resourcePath(object.type, object.metadata),
      query: { ...writeQuery(dryRun), fieldManager: manager, force: true },
      contentType: 'application/apply-patch+yaml',
      body: toDocument(object),
    });
  }

  /** An array is a JSON patch, and an object a merge patch. */
  patch<T extends KubeObject>(path: string, patch: object): Promise<T> {
    return this.object({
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
    { resourceVersion, keepDependents }: DeleteOptions = {},
  ): Promise<void> {
    // Without a name, the path is that of the whole collection.
    if (!target.name) {
      throw new Error(`a ${type.kind} to delete has no name`);
    }
    const body = {
      propagationPolicy: keepDependents ? 'Orphan' : 'Background',
      preconditions: { uid: target.uid, resourceVersion },
    };
    await ignoreStatus(
      404,
      this.text({ method: 'DELETE', path: resourcePath(type, target), body }),
    );
  }

  private async object<T extends KubeObject>(request: KubeRequest): Promise<T> {
    return this.asObject<T>(await this.json(request), 'answer');
  }

  private asObject<T extends KubeObject>(value: unknown, what: string): T {
    return this.transport.allowance ? checkObject(value, what) : (value as T);
  }

  /** A refusal keeps its code even if its body is of no use. */
  private async readStatus(
    response: IncomingMessage,
    signal: AbortSignal,
  ): Promise<unknown> {
    try {
      return this.parse(
        await readAnswer(response, signal, this.transport.allowance),
      );
    } catch {
      return undefined;
    }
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
