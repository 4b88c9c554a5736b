import type { Context } from '../Context.ts';
import { hasCode, ignoring } from '../kube/Api.ts';
import {
  type Event,
  type Kind,
  Kinds,
  type KubeObject,
  pathOf,
  pick,
} from '../kube/objects.ts';
import { Reflector } from '../kube/Reflector.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { logFailure } from '../log.ts';
import { hashOf, inOwnNames, readable } from '../names.ts';
import { isTwinOf, sourceOf } from '../twins.ts';

const MAX_WAITING_EVENTS = 1_000;

interface Report extends Pick<Event, 'type' | 'reason' | 'message' | 'count'> {
  fieldPath?: string;
  component?: string;
}

/** Writes an Event about one of the cluster's objects. It never rejects, since an Event is only a hint. */
async function record(
  { tenantApi }: Context,
  { apiVersion, kind }: Kind,
  { metadata: subject }: KubeObject,
  { fieldPath, component = 'edge-cluster-syncer', ...report }: Report,
): Promise<void> {
  const { name, namespace, uid } = subject;
  const message = inOwnNames(report.message ?? '');
  const id = hashOf([uid, fieldPath, report.reason, message], 16);
  const metadata = { name: `${readable(name, 200)}x.${id}`, namespace };
  const now = new Date().toISOString();
  const repeat = { count: report.count ?? 1, lastTimestamp: now };
  await tenantApi
    .create<Event>(Kinds.Event, {
      ...report,
      ...repeat,
      metadata,
      message,
      involvedObject: { apiVersion, kind, name, namespace, uid, fieldPath },
      source: { component },
      firstTimestamp: now,
    })
    .catch(error =>
      hasCode(error, 409)
        ? tenantApi.patch(pathOf(Kinds.Event, metadata), repeat)
        : // A namespace that is being deleted takes no Events.
          ignoring(403, 404)(error),
    )
    .catch(error => logFailure(`The Event ${metadata.name}`, error));
}

export function warn(
  context: Context,
  kind: Kind,
  subject: KubeObject,
  reason: string,
  message: string,
): Promise<void> {
  return record(context, kind, subject, { type: 'Warning', reason, message });
}

/** Does `work`, and tells the object's owner if the host refuses it. */
export async function reportingRefusal<Result>(
  context: Context,
  kind: Kind,
  subject: KubeObject,
  reason: string,
  work: Promise<Result>,
): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, 400, 403, 422)) {
      await warn(context, kind, subject, reason, error.message);
    }
    throw error;
  }
}

async function copyEvent(context: Context, event: Event): Promise<void> {
  const { kind, name = '', uid, fieldPath } = event.involvedObject;
  const objects = kind === 'Pod' ? 'pods' : 'claims';
  const twin = context.host[objects].get(name);
  const source = context.tenant[objects].get(name);
  if (twin && source && twin.metadata.uid === uid && isTwinOf(twin, source)) {
    await record(context, context.tenant[objects].kind, source, {
      ...pick(event, ['type', 'reason']),
      message: event.message?.replaceAll(
        context.config.namespace,
        sourceOf(twin).namespace,
      ),
      count: event.series?.count ?? event.count,
      component: event.source?.component ?? event.reportingComponent,
      fieldPath,
    });
  }
}

/** The Event `Pulled` also comes when nothing was pulled. */
function isCacheHit({ reason, message = '' }: Event): boolean {
  return reason === 'Pulled' && message.includes('already present');
}

/** Copies the host's Events about pods and claims into the cluster, from now on. */
export function copyHostEvents(context: Context): void {
  const waiting = new Map<string, Event>();
  const queue = new WorkQueue('Event', async key => {
    const event = waiting.get(key);
    waiting.delete(key);
    await (event && copyEvent(context, event));
  });
  void new Reflector<Event>(context.hostApi, {
    path: pathOf(Kinds.Event, { namespace: context.config.namespace }),
    // `Scheduled` only names one of the host's nodes. `Created` is always followed by `Started` or by a failure.
    query: { fieldSelector: 'reason!=Scheduled,reason!=Created' },
    list: async page => (await page({ limit: '1' })).metadata.resourceVersion,
    onEvent(event, isDeleted) {
      if (
        !isDeleted &&
        !isCacheHit(event) &&
        waiting.size < MAX_WAITING_EVENTS
      ) {
        waiting.set(event.metadata.name, event);
        queue.add(event.metadata.name);
      }
    },
  }).run();
}
