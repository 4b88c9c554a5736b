import { once } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { Agent, request, type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import {
  type Kind,
  type KubeObject,
  type Metadata,
  pathOf,
} from './objects.ts';

export const TIMEOUT_MS = 30_000;

const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

/** An API server's refusal. */
export class ApiError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }

  static async from(response: IncomingMessage): Promise<ApiError> {
    const body = await text(response);
    const isStatus = response.headers['content-type']?.includes('json');
    return new ApiError(
      Number(response.statusCode),
      isStatus ? JSON.parse(body).message : body,
    );
  }
}

export function hasCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** A handler for `catch` that turns these refusals into undefined. */
export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return error => {
    if (!hasCode(error, ...codes)) {
      throw error;
    }
    return undefined;
  };
}

export interface Connection {
  host: string;
  port: number;
  tls: SecureContextOptions;
  /** Asked for each request, since the kubelet renews the token. */
  token?(): string;
}

/** A client for one API server. The usual library alone would take more memory than the whole syncer may. */
export class Api {
  readonly #connection: Connection;
  readonly #agent: Agent;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#agent = new Agent({
      keepAlive: true,
      // An idle connection goes before the server would close it.
      timeout: 60_000,
      secureContext: createSecureContext(connection.tls),
    });
  }

  /** Begins a request, which the caller must end and give a time limit. */
  open(path: string, options: RequestOptions): ClientRequest {
    const { host, port, token } = this.#connection;
    const headers = {
      ...options.headers,
      'user-agent': 'edge-cluster-syncer',
      ...(token && { authorization: `Bearer ${token()}` }),
    };
    const agent = this.#agent;
    return request({ ...options, host, port, path, headers, agent });
  }

  /** Resolves once a successful answer has begun. The time limit also covers its body. */
  async stream(
    path: string,
    { timeout = TIMEOUT_MS, ...options }: RequestOptions,
    body?: object,
  ): Promise<IncomingMessage> {
    const outgoing = this.open(path, options).end(body && JSON.stringify(body));
    const timer = setTimeout(
      () => outgoing.destroy(new Error(`${path} took over ${timeout} ms`)),
      timeout,
    );
    // Once the answer has begun, its stream reports any error.
    outgoing.on('error', () => {}).on('close', () => clearTimeout(timer));
    const [response]: IncomingMessage[] = await once(outgoing, 'response');
    if (Number(response.statusCode) >= 300) {
      throw await ApiError.from(response);
    }
    return response;
  }

  async send<Answer>(
    method: string,
    path: string,
    body?: object,
    headers: Record<string, string> = { 'content-type': 'application/json' },
  ): Promise<Answer> {
    // Node sends the body of a DELETE only if it is told how the body ends.
    const framing = body && { 'transfer-encoding': 'chunked' };
    const options = { method, headers: { ...headers, ...framing } };
    return JSON.parse(await text(await this.stream(path, options, body)));
  }

  get<Answer>(kind: Kind, name: Metadata): Promise<Answer | undefined> {
    return this.send<Answer>('GET', pathOf(kind, name)).catch(ignoring(404));
  }

  create<T extends KubeObject>(kind: Kind, object: T): Promise<T> {
    const { namespace } = object.metadata;
    return this.send('POST', pathOf(kind, { namespace }), object);
  }

  /** Makes the object, or sets the fields that `object` has. */
  apply<T extends KubeObject>(kind: Kind, object: T): Promise<T> {
    const path = pathOf(kind, object.metadata);
    return this.send(
      'PATCH',
      `${path}?fieldManager=edge-cluster-syncer&force=true`,
      { apiVersion: kind.apiVersion, kind: kind.kind, ...object },
      { 'content-type': 'application/apply-patch+yaml' },
    );
  }

  patch<Answer>(
    path: string,
    patch: object,
    type: keyof typeof PATCH_TYPES = 'merge',
  ): Promise<Answer> {
    const headers = { 'content-type': PATCH_TYPES[type] };
    return this.send('PATCH', path, patch, headers);
  }

  /** Leaves a later object of the same name alone. */
  async delete(
    kind: Kind,
    { metadata }: KubeObject,
    options: { gracePeriodSeconds?: number; resourceVersion?: string } = {},
  ): Promise<void> {
    const { gracePeriodSeconds, resourceVersion } = options;
    await this.send('DELETE', pathOf(kind, metadata), {
      gracePeriodSeconds,
      preconditions: { uid: metadata.uid, resourceVersion },
    }).catch(ignoring(404, 409));
  }
}
