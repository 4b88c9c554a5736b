import { readText, sha256 } from '../../common/files.ts';
import { type Connection, fetchJson } from '../../common/http.ts';
import { waitFor } from '../../common/waitFor.ts';
import type { Options } from '../Options.ts';
import {
  checkLeftovers,
  decrypt,
  encrypt,
  generate,
  restore,
} from './bootstrapData.ts';
import type { ServerSettings } from './serverSettings.ts';

const patienceMs = 5000;
const everyBootstrapKey = {
  key: base64('/bootstrap/'),
  range_end: base64('/bootstrap0'),
};

interface Range {
  kvs?: { value: string }[];
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

function call<T>(
  etcd: Connection,
  operation: string,
  body: object,
): Promise<T> {
  return fetchJson(etcd, {
    method: 'POST',
    path: `/v3/kv/${operation}`,
    body,
    timeoutMs: patienceMs,
  });
}

async function readStored(etcd: Connection): Promise<Buffer | undefined> {
  const { kvs } = await call<Range>(etcd, 'range', everyBootstrapKey);
  return kvs && Buffer.from(kvs[0].value, 'base64');
}

async function connect(options: Options, urls: string[]): Promise<Connection> {
  const [ca, cert, key] = ['cafile', 'certfile', 'keyfile'].map(name => {
    const path = options.text(`datastore-${name}`);
    if (!path) throw new Error(`datastore-${name} is not set`);
    return readText(path);
  });
  const members = urls.map(server => ({ server, ca, cert, key }));
  let answering = members[0];
  await waitFor(
    'etcd, which is as long as k3s waits',
    async () => {
      answering = await Promise.any(
        members.map(member => readStored(member).then(() => member)),
      ).catch((failure: AggregateError) => Promise.reject(failure.errors[0]));
      return true;
    },
    patienceMs,
  );
  return answering;
}

/** Leaves the cluster's CAs on disk: those in etcd if it has any, and otherwise the seeded ones, which it saves. */
export async function syncBootstrapData(
  options: Options,
  settings: ServerSettings,
  serverDir: string,
): Promise<void> {
  const { password } = settings;
  const etcd = await connect(options, settings.datastoreUrls);
  const earlier = await readStored(etcd);
  if (earlier) {
    checkLeftovers(serverDir, decrypt(earlier, password));
  } else {
    const key = base64(`/bootstrap/${sha256(password).slice(0, 12)}`);
    const value = encrypt(
      await generate(serverDir, settings.agentPassword),
      password,
    ).toString('base64');
    // Of several servers that start at once, one saves its files and the others take those.
    await call(etcd, 'txn', {
      compare: [
        { key, target: 'CREATE', result: 'EQUAL', create_revision: '0' },
      ],
      success: [{ request_put: { key, value } }],
    });
  }
  const stored = earlier ?? (await readStored(etcd));
  if (!stored) throw new Error('the bootstrap data vanished from etcd');
  restore(serverDir, decrypt(stored, password));
}
