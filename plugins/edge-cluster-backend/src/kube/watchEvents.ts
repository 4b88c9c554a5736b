import type { Readable } from 'node:stream';
import { isRecord, parseJson } from '../util/json';
import { KubeApiError } from './KubeApiError';

// etcd stores no object over 1.5 MiB; its JSON can be a few times that.
const LONGEST_LINE = 8 * 1024 * 1024;

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

function parseEvent<T>(line: string): WatchEvent<T> {
  const event = parseJson(line);
  if (!isRecord(event) || !isRecord(event.object)) {
    throw new Error('the watch sent a line that is no event');
  }
  if (event.type === 'ERROR') {
    throw new KubeApiError(Number(event.object.code), event.object);
  }
  if (!isRecord(event.object.metadata)) {
    throw new Error('the watch sent an object without metadata');
  }
  return event as unknown as WatchEvent<T>;
}

/** The events of a watch response. An `ERROR` event is thrown. */
export async function* watchEvents<T>(
  body: Readable,
): AsyncGenerator<WatchEvent<T>> {
  let pending = '';
  for await (const chunk of body.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? '';
    if (pending.length > LONGEST_LINE) {
      throw new Error(
        `the watch sent a line longer than ${LONGEST_LINE} characters`,
      );
    }
    for (const line of lines.filter(text => text.trim() !== '')) {
      yield parseEvent<T>(line);
    }
  }
}
