import { env } from '../harness';
import { ObjectStore } from '../support/backendInternals';

const store = new ObjectStore({
  ...env.store,
  region: 'us-east-1',
  prefix: '',
});

afterAll(() => store.close());

export interface StoredFile {
  key: string;
  content: Buffer;
}

/** A backup's files as the S3 store has them: its snapshot, and then its manifest. */
export async function filesOf(id: string): Promise<StoredFile[]> {
  const objects = await store.list(`${id.split('-')[0]}/${id}`);
  const files = await Promise.all(
    objects.map(async ({ key, bytes }) => ({
      key,
      content: (await store.read(key, { from: 0, length: bytes })) as Buffer,
    })),
  );
  return files.sort(
    (a, b) => Number(a.key.endsWith('.json')) - Number(b.key.endsWith('.json')),
  );
}

export async function keysOf(clusterId: string): Promise<string[]> {
  return (await store.list(`${clusterId}/`)).map(({ key }) => key);
}

export function put(key: string, content: Buffer): Promise<void> {
  async function* chunks(): AsyncGenerator<Buffer> {
    yield content;
  }
  return store.upload(key, chunks(), AbortSignal.timeout(60_000));
}

/** Has the store hold other content for a file during `work`. */
export async function withDamaged<Result>(
  { key, content }: StoredFile,
  damage: (copy: Buffer) => Buffer,
  work: () => Promise<Result>,
): Promise<Result> {
  await put(key, damage(Buffer.from(content)));
  try {
    return await work();
  } finally {
    await put(key, content);
  }
}

export function flipLastByte(bytes: Buffer): Buffer {
  bytes[bytes.length - 1] ^= 1;
  return bytes;
}
