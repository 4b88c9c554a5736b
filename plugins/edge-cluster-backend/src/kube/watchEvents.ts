import type { Readable } from 'node:stream';
import { isRecord, parseJson } from '../util/json';
import { checkObject } from './checkObject';
import { KubeApiError } from './KubeApiError';
import {
  MIN_COST,
  parseTenantJson,
  TENANT_LIMITS,
  TenantBudget,
} from './TenantBudget';

const MAX_LINE_LENGTH = TENANT_LIMITS.answerBytes;
const EVENT_TYPES: unknown[] = ['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'];

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

function parseEvent<T>(line: string, isFromTenant: boolean): WatchEvent<T> {
  const event = isFromTenant ? parseTenantJson(line) : parseJson(line);
  if (!isRecord(event) || !isRecord(event.object)) {
    throw new Error('the watch sent a line that is no event');
  }
  if (event.type === 'ERROR') {
    throw new KubeApiError(Number(event.object.code), event.object);
  }
  if (!isRecord(event.object.metadata)) {
    throw new Error('the watch sent an object without metadata');
  }
  if (!EVENT_TYPES.includes(event.type)) {
    throw new Error('the watch sent an event of no known type');
  }
  if (isFromTenant) {
    checkObject(event.object, 'watch event');
  }
  return event as unknown as WatchEvent<T>;
}

/** The events of a watch response. An `ERROR` event is thrown. A tenant that floods is read more slowly. */
export async function* watchEvents<T>(
  body: Readable,
  budget?: TenantBudget,
  bucket: 'watches' | 'viewWatches' = 'watches',
): AsyncGenerator<WatchEvent<T>> {
  let pending = '';
  for await (const chunk of body.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? '';
    if (pending.length > MAX_LINE_LENGTH) {
      throw new Error(
        `the watch sent a line longer than ${MAX_LINE_LENGTH} characters`,
      );
    }
    const events = lines.filter(text => text.trim() !== '');
    for (const line of events) {
      yield parseEvent<T>(line, budget !== undefined);
    }
    budget?.[bucket].spend(chunk.length + MIN_COST * (1 + events.length));
    await budget?.[bucket].settle();
  }
}
