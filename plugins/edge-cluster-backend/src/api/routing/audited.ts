import type {
  AuditorService,
  AuditorServiceEvent,
} from '@backstage/backend-plugin-api';
import { NotAllowedError, toError } from '@backstage/errors';
import type { Request } from 'express';
import type { Caller } from '../authorization/Caller';
import type { Route } from './Route';

export interface AuditedRequest {
  route: Route;
  request: Request;
  caller: Caller;
  /** The name that the request gave, which need not be a cluster's. */
  cluster: unknown;
}

const MAX_NAME_LENGTH = 63;

/** `createKubeconfig` becomes `create-kubeconfig`, as Backstage names its events. */
function eventIdOf({ id }: Route): string {
  return id.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`);
}

/** Tells the auditor of every write before it begins, and of every read that is refused. */
export async function audited<T>(
  auditor: AuditorService,
  { route, request, caller, cluster }: AuditedRequest,
  work: () => Promise<T>,
): Promise<T> {
  const isWrite = route.method !== 'get';
  const begin = (): Promise<AuditorServiceEvent> =>
    auditor.createEvent({
      eventId: eventIdOf(route),
      // Backstage logs `low` only at the debug level.
      severityLevel: isWrite ? 'high' : 'medium',
      request,
      meta: {
        // The auditor's own actor is the scaffolder where a service has started a task.
        caller: caller.ref,
        ...(typeof cluster === 'string' && {
          cluster: cluster.slice(0, MAX_NAME_LENGTH),
        }),
      },
    });
  const event = isWrite ? await begin() : undefined;
  const answer = await work().catch(async error => {
    const failed =
      event ?? (error instanceof NotAllowedError ? await begin() : undefined);
    await failed?.fail({ error: toError(error), meta: caller.auditNotes });
    throw error;
  });
  await event?.success({ meta: caller.auditNotes });
  return answer;
}
