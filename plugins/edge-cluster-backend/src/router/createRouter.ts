import type { HttpAuthService } from '@backstage/backend-plugin-api';
import { InputError } from '@backstage/errors';
import {
  INITIATOR_HEADER,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import express, { Request } from 'express';
import Router from 'express-promise-router';
import { CallerSources, identifyCaller } from '../service/Caller';
import { parseJson } from '../util/json';
import type { Services } from './Route';
import { ROUTES } from './routes';

/** Reads JSON whatever the content type says, so that a body is never ignored for a missing header. */
function readBody(request: Request): unknown {
  const text = typeof request.body === 'string' ? request.body.trim() : '';
  const body = text === '' ? {} : parseJson(text);
  if (body === undefined) {
    throw new InputError('Invalid request. The body must be JSON.');
  }
  return body;
}

export function createRouter(
  services: Services,
  sources: CallerSources & { httpAuth: HttpAuthService },
): express.Router {
  const router = Router();

  for (const {
    method,
    path,
    query,
    status = 200,
    bodyLimit = '100kb',
    handle,
  } of ROUTES) {
    router[method](
      `/v1${path}`,
      express.text({ type: () => true, limit: bodyLimit }),
      async (request: Request, response) => {
        const credentials = await sources.httpAuth.credentials(request, {
          allow: ['user', 'service'],
        });
        const answer = await handle(services, {
          caller: await identifyCaller(
            sources,
            credentials,
            request.header(INITIATOR_HEADER),
          ),
          name: request.params.name,
          params: request.params,
          query: parseInput(query, request.query, 'query'),
          body: readBody(request),
          header: name => request.header(name),
        });
        // Every answer is live state or a credential.
        response.status(status).set('Cache-Control', 'no-store').json(answer);
      },
    );
  }
  return router;
}
