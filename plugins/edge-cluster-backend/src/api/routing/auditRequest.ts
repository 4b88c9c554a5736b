import type {
  AuditorService,
  AuditorServiceEvent,
} from '@backstage/backend-plugin-api';
import { NotAllowedError, toError } from '@backstage/errors';
import type { Request } from 'express';
import type { Caller } from '../authorization/Caller';

interface AuditedRequest {
  /** The route's id. */
  id: string;
  isWrite: boolean;
  request: Request;
  caller: Caller;
  /** The cluster name that the request gave, unchecked. No such cluster need exist. */
  cluster: unknown;
}

const MAX_NAME_LENGTH = 63;

/** Tells the auditor of every write before it begins, and of every read that is refused. */
export async function auditRequest<T>(
  auditor: AuditorService,
  { id, isWrite, request, caller, cluster }: AuditedRequest,
  work: () => Promise<T>,
): Promise<T> {
  const begin = (): Promise<AuditorServiceEvent> =>
    auditor.createEvent({
      // `createKubeconfig` becomes `create-kubeconfig`, as Backstage names its events.
      eventId: id.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`),
      // Backstage logs `low` only at the debug level.
      severityLevel: isWrite ? 'high' : 'medium',
      request,
      meta: {
        // In a task that a service started, the auditor's own `actor` is only the scaffolder.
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
