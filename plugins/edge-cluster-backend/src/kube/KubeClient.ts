import type { IncomingMessage } from 'node:http';
import { isRecord, parseJson } from '../util/json';
import { sleep, untilAborted, withTimeout } from '../util/timing';
import { asAccessUser, despiteAdmission } from './admissionExemption';
import { checkObject } from './checkObject';
import { ignoreStatus, KubeApiError } from './KubeApiError';
import {
  type KubeObject,
  type Manifest,
  type ObjectName,
  resourcePath,
  type ResourceType,
  toDocument,
} from './objects';
import { readAnswer } from './readAnswer';
import { itemsOf, readList } from './readList';
import { type Lane, parseTenantJson, type TenantBudget } from './TenantBudget';
import { type KubeRequest, sendRequest, type Transport } from './transport';

export const FIELD_MANAGER = 'edge-cluster';

const TIMEOUT_MS = 15_000;
const THROTTLED_TRIES = 4;
const MAX_THROTTLE_MS = 4_000;

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface ApplyOptions extends Pick<KubeRequest, 'onWarnings'> {
  manager?: string;
  dryRun?: boolean;
  timeoutMs?: number;
  /** Called if the object did not exist. */
  onCreated?(): void;
}

export interface DeleteOptions {
  /** A later version of the object gives a 409. */
  resourceVersion?: string;
  keepDependents?: boolean;
  gracePeriodSeconds?: number;
}

type ListAsOptions = ListOptions & { accept?: string; maxBytes?: number };

function writeRequest(
  method: string,
  object: Manifest,
  dryRun?: boolean,
): KubeRequest {
  const { name, namespace } = object.metadata;
  const target = method === 'POST' ? { namespace } : { name, namespace };
  return {
    method,
    path: resourcePath(object.type, target),
    query: { fieldManager: FIELD_MANAGER, dryRun: dryRun ? 'All' : undefined },
    body: toDocument(object),
  };
}

/**
 * Speaks raw JSON to one API server, because the client library drops fields that are named like
 * reserved words, and sets no timeout. A transport with a budget leads to a tenant, which is not
 * trusted: its answers are bounded and checked.
 */
export class KubeClient {
  constructor(
    readonly transport: Transport,
    private readonly signals: AbortSignal[] = [],
    /** Set on a client from `unrefused`: the client that may exempt it from admission. */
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

  /** For granting and revoking access: a client whose writes no tenant's webhook or policy can refuse. */
  unrefused(): KubeClient {
    return this.admin
      ? this
      : new KubeClient(asAccessUser(this.transport), this.signals, this);
  }

  /** Undefined for a host. */
  get budget(): TenantBudget | undefined {
    return this.transport.budget;
  }

  /** Aborts when any of this client's signals does. */
  get signal(): AbortSignal {
    return AbortSignal.any(this.signals);
  }

  /** Runs `work` once the tenant's semaphore for that lane is free. A host has no such limit. */
  inTurn<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    return this.budget?.lanes[lane].run(this.signal, work) ?? work();
  }

  /** Sends a request and hands a successful response to `read`. The timeout covers both. */
  exchange<T>(
    request: KubeRequest,
    read: (response: IncomingMessage, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const attempt = (signal: AbortSignal): Promise<T> =>
      this.open(request, signal)
        .then(response => read(response, signal))
        .catch(error => Promise.reject(signal.aborted ? signal.reason : error));
    const { timeoutMs = TIMEOUT_MS } = request;
    return withTimeout(timeoutMs, attempt, { signal: this.signal });
  }

  async text(request: KubeRequest): Promise<string> {
    const send = (): Promise<string> =>
      this.exchange(request, (response, signal) =>
        readAnswer(response, signal, this.budget),
      );
    return this.admin && request.method
      ? despiteAdmission(this.admin, send)
      : send();
  }

  async json<T>(request: KubeRequest): Promise<T> {
    return this.parse(await this.text(request)) as T;
  }

  /** Parses an answer of this server, which must be a JSON object. */
  parse(text: string): Record<string, unknown> {
    const answer = this.budget
      ? this.budget.timed(() => parseTenantJson(text))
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
    const path = resourcePath(type, name);
    return ignoreStatus(404, this.object<T>({ path }));
  }

  list<T extends KubeObject>(
    type: ResourceType,
    options: ListOptions = {},
  ): Promise<T[]> {
    return this.listAs(type, options, item => [
      this.asObject<T>(item, `list of ${type.plural}`),
    ]);
  }

  /** Keeps only what `keep` makes of each item. The items are unchecked. */
  async listAs<Row>(
    type: ResourceType,
    { namespace, accept, maxBytes, ...query }: ListAsOptions,
    keep: (item: unknown) => Row[],
  ): Promise<Row[]> {
    const what = `list of ${type.plural}`;
    const { rows } = await readList(this, {
      what,
      request: { path: resourcePath(type, { namespace }), query, accept },
      maxBytes,
      rowsOf: page => itemsOf(page.items, what).flatMap(keep),
    });
    return rows;
  }

  create<T extends KubeObject>(object: Manifest, dryRun?: boolean): Promise<T> {
    return this.object(writeRequest('POST', object, dryRun));
  }

  /** With a `resourceVersion` in the manifest, a newer object gives a 409. */
  replace<T extends KubeObject>(
    object: Manifest,
    dryRun?: boolean,
  ): Promise<T> {
    return this.object(writeRequest('PUT', object, dryRun));
  }

  /** Server-side apply, taking over any field that another manager has changed. */
  apply<T extends KubeObject>(
    object: Manifest,
    { manager = FIELD_MANAGER, dryRun, ...rest }: ApplyOptions = {},
  ): Promise<T> {
    const request = writeRequest('PATCH', object, dryRun);
    return this.object({
      ...request,
      query: { ...request.query, fieldManager: manager, force: true },
      contentType: 'application/apply-patch+yaml',
      ...rest,
    });
  }

  /** An array is a JSON patch, and an object a merge patch. */
  patch<T extends KubeObject>(path: string, patch: object): Promise<T> {
    const format = Array.isArray(patch) ? 'json' : 'merge';
    return this.object({
      method: 'PATCH',
      path,
      query: { fieldManager: FIELD_MANAGER },
      contentType: `application/${format}-patch+json`,
      body: patch,
    });
  }

  /** A missing object counts as deleted. With a `uid`, another object of that name gives a 409. */
  async delete(
    type: ResourceType,
    target: ObjectName & { uid?: string },
    { resourceVersion, keepDependents, gracePeriodSeconds }: DeleteOptions = {},
  ): Promise<void> {
    // Without a name, the path is that of the whole collection.
    if (!target.name) {
      throw new Error(`a ${type.kind} to delete has no name`);
    }
    const body = {
      propagationPolicy: keepDependents ? 'Orphan' : 'Background',
      gracePeriodSeconds,
      preconditions: { uid: target.uid, resourceVersion },
    };
    const path = resourcePath(type, target);
    await ignoreStatus(404, this.text({ method: 'DELETE', path, body }));
  }

  private async object<T extends KubeObject>(request: KubeRequest): Promise<T> {
    return this.asObject<T>(await this.json(request), 'answer');
  }

  private asObject<T extends KubeObject>(value: unknown, what: string): T {
    return this.budget ? checkObject(value, what) : (value as T);
  }

  /** Resolves to a successful response, and sets no timeout. A host's short 429 is waited out a few times. */
  async open(
    request: KubeRequest,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    for (let tries = 1; ; tries++) {
      const sent = sendRequest(this.transport, request, signal);
      const response = await untilAborted(sent, signal);
      const { statusCode: code = 500, headers } = response;
      if (code === 201) {
        request.onCreated?.();
      }
      if (code < 300) {
        request.onWarnings?.(response.headersDistinct.warning ?? []);
        return response;
      }
      // A refusal keeps its code even if its body is unreadable.
      const status = await readAnswer(response, signal, this.budget)
        .then(text => this.parse(text))
        .catch(() => undefined);
      const refusal = new KubeApiError(code, status, headers['retry-after']);
      // A tenant's 429 is not retried, since it also means that a disruption budget refuses an eviction.
      const pauseMs = code === 429 && !this.budget && refusal.retryAfterMs;
      if (!pauseMs || pauseMs > MAX_THROTTLE_MS || tries === THROTTLED_TRIES) {
        throw refusal;
      }
      await sleep(pauseMs, signal);
    }
  }
}
