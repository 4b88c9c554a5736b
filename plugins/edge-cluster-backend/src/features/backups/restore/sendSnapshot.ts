import { request } from 'node:http';
import type { Socket } from 'node:net';
import type { Host } from '../../../hosts/Host';
import type { ObjectName } from '../../../kube/objects';
import { portForward } from '../../../kube/portForward';
import { readAnswer } from '../../../kube/readAnswer';
import { inPiecesOf } from '../../../util/chunks';
import { retrying } from '../../../util/timing';

const PIECE_BYTES = 8 * 1024 * 1024;
const PIECE_TIMEOUT_MS = 120_000;
const TRIES = 4;

export interface Receiver {
  host: Host;
  pod: ObjectName;
  port: number;
  path: string;
}

async function post(
  { host, pod, port, path }: Receiver,
  query: string,
  body: Buffer,
  cancel: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([
    cancel,
    AbortSignal.timeout(PIECE_TIMEOUT_MS),
  ]);
  const stream = await portForward(host.client.transport, pod, port);
  const answer = await new Promise<string>((resolve, reject) => {
    request(
      {
        method: 'POST',
        path: `${path}?${query}`,
        headers: { 'Content-Length': body.length },
        createConnection: () => stream as Socket,
        signal,
      },
      response => resolve(readAnswer(response, signal)),
    )
      .on('error', reject)
      .end(body);
  }).finally(() => stream.destroy());
  if (answer.trim() !== 'ok') {
    throw new Error(
      `the pod ${pod.name} did not take the snapshot: ${answer.slice(0, 200)}`,
    );
  }
}

/** Sends a snapshot to a restore pod. Each piece names its place, so any of them can be sent again. */
export async function sendSnapshot(
  receiver: Receiver,
  snapshot: AsyncIterable<Buffer>,
  signal: AbortSignal,
): Promise<void> {
  let offset = 0;
  for await (const piece of inPiecesOf(PIECE_BYTES, snapshot)) {
    const place = String(offset);
    await retrying(TRIES, signal, () => post(receiver, place, piece, signal));
    offset += piece.length;
  }
  await retrying(TRIES, signal, () =>
    post(receiver, 'done', Buffer.of(10), signal),
  );
}
