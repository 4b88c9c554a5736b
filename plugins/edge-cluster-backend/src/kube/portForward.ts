import { once } from 'node:events';
import { Duplex } from 'node:stream';
import WebSocket from 'ws';
import { KubeApiError } from './KubeApiError';
import { Kinds, ObjectName, resourcePath } from './objects';
import { requestUrl, Transport } from './transport';

const HANDSHAKE_TIMEOUT_MS = 5_000;
const MAX_FRAME_BYTES = 1024 * 1024;
const DATA_CHANNEL = 0;
// Each channel opens with the port's number.
const PORT_PREFIX_BYTES = 2;

function asStream(socket: WebSocket): Duplex {
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => socket.resume(),
    write: (chunk: Buffer, _encoding, done) =>
      socket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), chunk]), done),
    final: done => {
      socket.close();
      done();
    },
    destroy: (error, done) => {
      socket.terminate();
      done(error);
    },
  });
  const opened = new Set<number>();
  socket.on('message', (frame: Buffer) => {
    const channel = frame[0];
    const payload = frame.subarray(
      opened.has(channel) ? 1 : 1 + PORT_PREFIX_BYTES,
    );
    opened.add(channel);
    if (payload.length > 0 && channel !== DATA_CHANNEL) {
      stream.destroy(new Error(payload.toString('utf8', 0, 300)));
    } else if (payload.length > 0 && !stream.push(payload)) {
      socket.pause();
    }
  });
  socket.on('close', () => stream.push(null));
  socket.on('error', error => stream.destroy(error));
  return stream;
}

/**
 * Opens one TCP stream to a pod's port through its API server.
 * The client library's port-forward has no backpressure and hides errors.
 */
export async function portForward(
  transport: Transport,
  pod: ObjectName,
  port: number,
): Promise<Duplex> {
  const { url, options } = await transport.connection();
  const path = `${resourcePath(Kinds.Pod, pod)}/portforward`;
  const target = requestUrl(url, path, { ports: port });
  const socket = new WebSocket(target, ['v4.channel.k8s.io'], {
    ...(options as WebSocket.ClientOptions),
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    maxPayload: MAX_FRAME_BYTES,
    perMessageDeflate: false,
  });
  const stream = asStream(socket);
  socket.on('unexpected-response', (_request, { statusCode = 500 }) => {
    const message = `the host refused a port-forward (pods/portforward) with HTTP ${statusCode}`;
    socket.emit('error', new KubeApiError(statusCode, { message }));
  });
  // Until the socket is open, errors reach the caller through `once`.
  stream.on('error', () => {});
  await once(socket, 'open');
  return stream;
}
