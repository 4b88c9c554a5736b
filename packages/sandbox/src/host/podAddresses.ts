import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { messageOf } from '../common/waitFor.ts';

const socket = '/run/pod-addresses.sock';

/** The last CNI plugin of each pod. It hands its call to the host's process, and gives back the answer. */
export const reportingPlugin = `#!/bin/sh
exec curl --silent --fail-with-body --max-time 60 --unix-socket ${socket} --data-binary @- \\
  --header "Cni-Args: $CNI_ARGS" "http://localhost/$CNI_COMMAND/$CNI_CONTAINERID"
`;

export interface PodAddress {
  uid: string;
  address: string;
}

export interface AddressListener {
  /** The pod's containers start only once this has resolved. `id` names the pod's sandbox in containerd. */
  added(id: string, pod: PodAddress): Promise<void>;
  removed(id: string): void;
}

async function answer(
  request: IncomingMessage,
  listener: AddressListener,
): Promise<string> {
  const [, command, id] = String(request.url).split('/');
  const { prevResult } = (await json(request)) as {
    prevResult: { ips: { address: string }[] };
  };
  if (command === 'DEL') listener.removed(id);
  if (command !== 'ADD') return '';
  const args = String(request.headers['cni-args']);
  const uid = /K8S_POD_UID=([^;]+)/.exec(args)?.[1];
  if (!uid) throw new Error(`No pod is named in ${args}`);
  const [address] = prevResult.ips[0].address.split('/');
  await listener.added(id, { uid, address });
  return JSON.stringify(prevResult);
}

/** Learns each pod's address as it is given. A pod's status has it only after its containers have started. */
export async function followPodAddresses(
  listener: AddressListener,
): Promise<void> {
  const server = createServer((request, response) =>
    answer(request, listener).then(
      text => response.end(text),
      error =>
        response
          .writeHead(500)
          .end(JSON.stringify({ code: 11, msg: messageOf(error) })),
    ),
  );
  await once(server.listen(socket), 'listening');
}
