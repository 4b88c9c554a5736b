import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import type { SecureContextOptions } from 'node:tls';
import type { Context } from '../Context.ts';
import { logFailure } from '../log.ts';
import type { Services } from '../network/Services.ts';
import {
  type AdmissionRequest,
  admissionReview,
  assignAddress,
  validate,
} from './admission.ts';
import { relayLog, relayStream } from './kubeletApi.ts';
import { MUTATE_PATH, VALIDATE_PATH } from './webhookConfigurations.ts';

// An API server takes objects of 3 MiB, and a review holds the old one too.
const MAX_REVIEW_BYTES = 8 * 1024 * 1024;
// An API server keeps an idle connection for 90 seconds, and does not repeat a POST that finds it closed.
const KEEP_ALIVE_MS = 120_000;

export interface ServerParts {
  context: Context;
  services: Services;
  tls: SecureContextOptions;
  /** Whether the caches have been filled. Before that, no answer could be right. */
  hasListed(): boolean;
  isReady(): boolean;
}

async function answer(
  { context, services, hasListed, isReady }: ServerParts,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const [path] = String(incoming.url).split('?');
  if (path === '/readyz' || !hasListed()) {
    outgoing.writeHead(isReady() ? 200 : 503).end();
  } else if (path !== VALIDATE_PATH && path !== MUTATE_PATH) {
    await relayLog(context, incoming, outgoing);
  } else if (
    !(Number(incoming.headers['content-length']) <= MAX_REVIEW_BYTES)
  ) {
    outgoing.writeHead(413).end();
  } else {
    const { request } = (await json(incoming)) as { request: AdmissionRequest };
    const verdict =
      path === MUTATE_PATH
        ? await assignAddress(services, request)
        : validate(context, request);
    outgoing
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(admissionReview(request.uid, verdict)));
  }
}

/** Answers the cluster's API server, as a kubelet and as its webhooks, and the host's readiness probe. */
export function serve(parts: ServerParts): void {
  const { context, tls } = parts;
  createServer({
    ...tls,
    // Only the kubelet's routes need a client certificate, and they check it.
    requestCert: true,
    rejectUnauthorized: false,
    keepAliveTimeout: KEEP_ALIVE_MS,
  })
    .on('request', (incoming, outgoing) =>
      answer(parts, incoming, outgoing).catch(error => {
        logFailure(`Answering ${incoming.url}`, error);
        outgoing.destroy();
      }),
    )
    .on('upgrade', (incoming, socket, head) =>
      relayStream(context, incoming, socket, head),
    )
    .listen(context.config.address.port);
}
