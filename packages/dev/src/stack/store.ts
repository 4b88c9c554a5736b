import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson } from '../system/files.ts';
import { runQuietly } from '../system/run.ts';
import { installSeaweedFs } from '../toolchain/cachedTools.ts';
import { LOOPBACK, STORE_PORTS, STORE_URL } from './addresses.ts';
import { derivedSecret, type Store } from './devEnv.ts';
import { waitForStore } from './readiness.ts';
import type { StackState } from './StackState.ts';

const BUCKET = 'edge-cluster-backups';

const SERVER_FLAGS = {
  dir: 'data',
  ip: LOOPBACK,
  'ip.bind': LOOPBACK,
  // The filer's own HTTP API would serve every object with no key.
  disableHttp: true,
  'master.telemetry': false,
  // Volumes take disk space only as they fill.
  'master.volumeSizeLimitMB': 1024,
  'volume.max': 64,
  // The default is a share of the disk, which on a large one is a lot.
  'volume.minFreeSpace': '256MiB',
  'filer.localSocket': 'filer.sock',
  s3: true,
  's3.config': 'identities.json',
  's3.iam': false,
  's3.localSocket': 's3.sock',
  's3.port.iceberg': 0,
  ...Object.fromEntries(
    Object.entries(STORE_PORTS).flatMap(([server, { http, grpc }]) => [
      [`${server}.port`, http],
      [`${server}.port.grpc`, grpc],
    ]),
  ),
};

export function storeOf(serviceToken: string, bucket: string = BUCKET): Store {
  return {
    endpoint: STORE_URL,
    bucket,
    accessKeyId: 'edge-cluster-dev',
    secretAccessKey: derivedSecret(serviceToken, 'store'),
  };
}

function writeIdentities(state: StackState): void {
  const { accessKeyId, secretAccessKey } = storeOf(state.serviceToken());
  writeJson(join(state.storeDir, SERVER_FLAGS['s3.config']), {
    identities: [
      {
        name: 'dev',
        credentials: [{ accessKey: accessKeyId, secretKey: secretAccessKey }],
        actions: ['Admin', 'Read', 'Write', 'List', 'Tagging'],
      },
    ],
  });
}

export async function ensureBucket(
  { storeDir: cwd }: StackState,
  bucket: string,
): Promise<void> {
  const weed = join(await installSeaweedFs(), 'weed');
  const { http, grpc } = STORE_PORTS.master;
  const shell = (input: string): Promise<string> =>
    runQuietly(weed, ['shell', `-master=${LOOPBACK}:${http}.${grpc}`], {
      cwd,
      input: `${input}\n`,
      timeoutMs: 60_000,
    });
  const exists = async (): Promise<boolean> =>
    (await shell('s3.bucket.list')).includes(bucket);
  if (await exists()) {
    return;
  }
  // The shell's exit code does not tell whether a command failed.
  const output = await shell(`s3.bucket.create -name ${bucket}`);
  if (!(await exists())) {
    throw new Error(`The store did not make its bucket: ${output}`);
  }
}

/** Starts SeaweedFS, and returns once it has the bucket. */
export async function startStore(state: StackState): Promise<void> {
  const program = join(await installSeaweedFs(), 'weed');
  const cwd = state.storeDir;
  mkdirSync(join(cwd, SERVER_FLAGS.dir), { recursive: true });
  writeIdentities(state);
  const flags = Object.entries(SERVER_FLAGS).map(
    ([name, value]) => `-${name}=${value}`,
  );
  await state.store.start(['-logtostderr', 'server', ...flags], {
    program,
    cwd,
    // It would take the user's own keys for a further admin's.
    env: { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined },
  });
  await waitForStore(state);
  await ensureBucket(state, BUCKET);
}

/** Kills it: what it has acknowledged is already in its files. */
export async function stopStore({ store }: StackState): Promise<void> {
  const wasRunning = store.isRunning();
  await store.stop(0);
  if (wasRunning) {
    // It has no flag for where these go.
    for (const [server, { grpc }] of Object.entries(STORE_PORTS)) {
      rmSync(`/tmp/seaweedfs-${server}-grpc-${grpc}.sock`, { force: true });
    }
  }
}
