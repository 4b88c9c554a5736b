import type {
  AuditorService,
  HttpAuthService,
} from '@backstage/backend-plugin-api';
import {
  INITIATOR_HEADER,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type express from 'express';
import Router from 'express-promise-router';
import { CallerSources, identifyCaller } from '../authorization/Caller';
import { LossError } from '../Losses';
import { isRecord } from '../../util/json';
import { audited } from './audited';
import { readBody } from './readBody';
import { Services, streamedText } from './Route';
import { ROUTES } from '../../app/routes';
import { textSink } from './textSink';

export interface RouterParts extends CallerSources {
  httpAuth: HttpAuthService;
  auditor: AuditorService;
}

/** Backstage's usual body of an error, with `losses` beside it. */
const answerLosses: express.ErrorRequestHandler = (
  error,
  { method, url },
  response,
  next,
) => {
  if (error instanceof LossError) {
    const { name, message, losses } = error;
    response.status(409).json({
      error: { name, message, losses },
      request: { method, url },
      response: { statusCode: 409 },
      losses,
    });
  } else {
    next(error);
  }
};

export function createRouter(
  services: Services,
  parts: RouterParts,
): express.Router {
  // Strict, or a revocation whose id is empty would revoke all.
  const router = Router({ strict: true });

  for (const route of ROUTES) {
    const { method, path, query, status = 200, bodyLimit = 100 } = route;
    router[method](`/v1${path}`, async (request, response) => {
      // Every answer is live state or a credential.
      response.set('Cache-Control', 'no-store');
      const caller = await identifyCaller(
        parts,
        await parts.httpAuth.credentials(request, {
          allow: ['user', 'service'],
        }),
        request.header(INITIATOR_HEADER),
      );
      const params: Record<string, string> = request.params;
      // A body that cannot be read is audited like any other refusal.
      const reading = readBody(request, response, bodyLimit);
      const body = await reading.catch(() => undefined);
      const cluster = params.name ?? (isRecord(body) ? body.name : undefined);
      const answer = await audited(
        parts.auditor,
        { route, request, caller, cluster },
        async () =>
          route.handle(services, {
            caller,
            name: params.name,
            params,
            query: parseInput(query, request.query, 'query'),
            body: await reading,
            header: name => request.header(name),
            sink: textSink(response),
          }),
      );
      if (route.answer !== streamedText) {
        const { etag, pending } = isRecord(answer)
          ? answer
          : ({} as Record<string, unknown>);
        if (typeof etag === 'string') {
          response.set('ETag', etag);
          // The tag is the spec's. Express would answer 304 although the status has changed.
          delete request.headers['if-none-match'];
        }
        response.status(pending ? 202 : status).json(answer);
      }
    });
  }
  router.use(answerLosses);
  return router;
}
