import fc from 'fast-check';
import { createCipheriv, createHash, hkdfSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { collect } from '../../../__testUtils__/collect';
import {
  Contents,
  readManifest,
  Seal,
  SEALED_FRAME_BYTES,
  sealedBytes,
  Summary,
  UnusableBackupError,
} from './format';

const MIB = 1024 * 1024;
const ID = '3f2a9c81d4e7-20270131030000-a1b2c3';
const OTHER_ID = '3f2a9c81d4e7-20270201030000-d4e5f6';
const KEY = { id: 'first', secret: 'a backup key that is only for tests' };
const NEW_KEY = { id: 'second', secret: 'another key that is only for tests' };
const SALT = '5a'.repeat(32);

const SUMMARY: Omit<Summary, 'keyId' | 'sizeBytes'> = {
  id: ID,
  cluster: 'store-042',
  clusterId: '3f2a9c81d4e7',
  owner: 'group:default/retail',
  reason: 'Scheduled',
  createdAt: '2027-01-31T03:00:00.000Z',
  completedAt: '2027-01-31T03:00:02.000Z',
  distribution: 'k3s',
  version: 'v1.34.3+k3s1',
};
const CONTENTS: Contents = {
  spec: {
    owner: 'group:default/retail',
    description: 'The tills in Malmö',
    system: 'tills',
    labels: { region: 'north' },
    host: 'default',
    distribution: 'k3s',
    version: 'v1.34.3+k3s1',
    profile: 'default',
    servers: 3,
    workers: { autoscale: { min: 0, max: 2 } },
    storage: { size: '2Gi' },
    exposure: { type: 'LoadBalancer', hostname: 'store-042.example.com' },
    addons: [{ name: 'ingress', values: { replicas: 2 } }],
    network: { podCidr: '10.42.0.0/16', serviceCidr: '10.43.0.0/16' },
    access: [
      { subject: 'group:default/ops', role: 'edit', namespaces: ['tills'] },
    ],
    sleeping: false,
    expiresAt: '2028-01-01T00:00:00Z',
    backup: { schedule: '0 3 * * *', keep: 3, beforeUpgrade: true },
    fromBackup: { id: '0123456789ab-20270101000000-0a0b0c' },
    deletionProtection: true,
  },
  podNetwork: 'none',
  identity: { 'ca.key': 'the private key of a CA' },
  revision: 4711,
  lastingKeys: 312,
};

const RETIRED = [
  {
    name: 'till-1',
    id: 'a1b2c3d4',
    retiredAt: '2027-01-20T10:00:00.000Z',
    readmittedAt: '2027-01-21T10:00:00Z',
  },
];

/** No two frames of it are alike. */
const bytesOf = (size: number) => Buffer.alloc(size, 'a snapshot.');

/** Jest would take seconds to compare megabytes. */
const digest = (bytes: Buffer) =>
  createHash('sha256').update(bytes).digest('hex');

async function backUp(plain: Buffer, seal = new Seal(KEY, SALT)) {
  const frames = await collect(seal.sealSnapshot(Readable.from([plain])));
  const summary = { ...SUMMARY, sizeBytes: plain.length };
  return { manifest: seal.manifest(summary, CONTENTS), frames };
}

type Stored = Awaited<ReturnType<typeof backUp>>;

async function open({ manifest, frames }: Stored, keys = [KEY], id = ID) {
  const read = readManifest(id, manifest);
  const { contents, seal } = read.open(keys);
  const pieces = await collect(seal.openSnapshot(frames, read.summary));
  return { summary: read.summary, contents, snapshot: Buffer.concat(pieces) };
}

/** What the backup is refused for. */
const refusalOf = (...args: Parameters<typeof open>) =>
  open(...args).then(
    () => 'nothing',
    error =>
      error instanceof UnusableBackupError
        ? error.message
        : Promise.reject(error),
  );

function flipped(bytes: Buffer, at: number, mask = 1): Buffer {
  const copy = Buffer.from(bytes);
  copy[at] ^= mask;
  return copy;
}

let small: Stored;
let large: Stored;

beforeAll(async () => {
  small = await backUp(bytesOf(100));
  large = await backUp(bytesOf(2 * MIB + 100));
});

function edited(fields: object, summary: object = {}): Stored {
  const json = JSON.parse(small.manifest);
  return {
    ...small,
    manifest: JSON.stringify({
      ...json,
      summary: { ...json.summary, ...summary },
      ...fields,
    }),
  };
}

describe('a backup', () => {
  it.each([0, 1, MIB - 1, MIB, MIB + 1, 2 * MIB])(
    'of %i bytes comes back as it was, however the store cuts it',
    async sizeBytes => {
      const { manifest, frames } = await backUp(bytesOf(sizeBytes));
      const whole = Buffer.concat(frames);
      expect(whole.length).toBe(sealedBytes(sizeBytes));
      const { snapshot, ...rest } = await open({
        manifest,
        frames: [whole.subarray(0, 7), whole.subarray(7)],
      });
      expect(rest).toEqual({
        summary: { ...SUMMARY, sizeBytes, keyId: 'first' },
        contents: CONTENTS,
      });
      expect(digest(snapshot)).toBe(digest(bytesOf(sizeBytes)));
    },
  );

  it('shows its summary without a key, and nothing else', () => {
    expect(readManifest(ID, small.manifest).summary).toMatchObject(SUMMARY);
    const stored = Buffer.concat([
      Buffer.from(small.manifest),
      Buffer.from(JSON.parse(small.manifest).sealed, 'base64'),
      ...small.frames,
    ]).toString();
    expect(stored).not.toMatch(/private key|tills|a snapshot|only for tests/);
  });

  it('shares no key stream between frames, attempts or its two parts', async () => {
    const { sealed } = JSON.parse(small.manifest);
    // Each begins with the same text as the sealed part of the manifest.
    const plain = Buffer.alloc(2 * MIB, '{"spec":');
    const attempts = await Promise.all(
      [SALT, undefined, undefined].map(salt =>
        backUp(plain, new Seal(KEY, salt)),
      ),
    );
    const starts = [
      Buffer.from(sealed, 'base64'),
      ...attempts.flatMap(({ frames }) => frames),
    ].map(bytes => bytes.toString('hex', 0, 8));
    expect(new Set(starts).size).toBe(7);
  });

  it('opens with an older key', async () => {
    expect((await open(small, [NEW_KEY, KEY])).snapshot).toEqual(bytesOf(100));
  });

  it('names the key that is missing or wrong', async () => {
    expect(await refusalOf(small, [NEW_KEY])).toBe(
      `The backup ${ID} needs the key "first", which is not in edgeCluster.backups.keys`,
    );
    expect(await refusalOf(small, [{ ...NEW_KEY, id: KEY.id }])).toContain(
      'the key "first" is not the one that it was made with',
    );
  });
});

describe('a snapshot', () => {
  it('is refused with any byte flipped, and cut at any length', async () => {
    const [frame] = small.frames;
    for (let at = 0; at < frame.length; at++) {
      expect(
        await refusalOf({ ...small, frames: [flipped(frame, at)] }),
      ).toContain('altered or damaged');
      expect(
        await refusalOf({ ...small, frames: [frame.subarray(0, at)] }),
      ).toMatch(/altered or damaged|truncated/);
    }
  });

  it('gives the frames before a flipped byte, and nothing more', async () => {
    const whole = Buffer.concat(large.frames);
    const manifest = readManifest(ID, large.manifest);
    const { seal } = manifest.open([KEY]);
    await fc.assert(
      fc.asyncProperty(
        fc.nat(whole.length - 1),
        fc.integer({ min: 1, max: 255 }),
        async (at, mask) => {
          let given = 0;
          const read = async () => {
            const sealed = [flipped(whole, at, mask)];
            for await (const frame of seal.openSnapshot(
              sealed,
              manifest.summary,
            )) {
              given += frame.length;
            }
          };
          await expect(read()).rejects.toThrow('altered or damaged');
          expect(given).toBe(Math.floor(at / SEALED_FRAME_BYTES) * MIB);
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });

  it.each([
    [[1, 0, 2], 'altered'],
    [[0, 0, 2], 'altered'],
    [[1, 2], 'altered'],
    [[0, 2], 'altered'],
    [[0, 1, 2, 2], 'altered'],
    [[0, 1], 'truncated'],
    [[], 'truncated'],
  ])('with the frames %j of three is %s', async (order, message) => {
    const frames = order.map(index => large.frames[index]);
    expect(await refusalOf({ ...large, frames })).toContain(message);
  });

  it('of another attempt with the same key is refused', async () => {
    const { frames } = await backUp(bytesOf(100), new Seal(KEY));
    expect(await refusalOf({ ...small, frames })).toContain('altered');
  });
});

describe('a manifest', () => {
  it('is refused with any byte flipped, and cut at any length', async () => {
    // Without the white space, which means nothing.
    const bytes = Buffer.from(edited({}).manifest);
    for (let at = 0; at < bytes.length; at++) {
      for (const damaged of [flipped(bytes, at, 16), bytes.subarray(0, at)]) {
        expect(
          await refusalOf({ ...small, manifest: String(damaged) }),
        ).toContain(`The backup ${ID}`);
      }
    }
  });

  it.each([
    { owner: 'group:default/ops' },
    { cluster: 'store-043' },
    { reason: 'OnDemand' },
    { version: 'v1.33.4+k3s1' },
    { createdAt: '2028-01-31T03:00:00.000Z' },
    { sizeBytes: 0 },
    { unknownField: true },
  ])('is refused once its summary says %j', async summary => {
    expect(await refusalOf(edited({}, summary))).toContain('has been altered');
  });

  it('is refused if it nests deeply enough to overflow the stack', async () => {
    const manifest = edited({}, { extra: 'here' }).manifest.replace(
      '"here"',
      '['.repeat(100_000) + ']'.repeat(100_000),
    );
    expect(await refusalOf({ ...small, manifest })).toContain('damaged');
  });

  it('cannot pass for that of another backup', async () => {
    expect(await refusalOf(small, [KEY], OTHER_ID)).toContain('damaged');
    expect(
      await refusalOf(edited({}, { id: OTHER_ID }), [KEY], OTHER_ID),
    ).toContain('has been altered');
  });

  it('is not listed under a cluster that its id does not name', () => {
    const { manifest } = edited({}, { clusterId: '0123456789ab' });
    expect(() => readManifest(ID, manifest)).toThrow('damaged manifest');
  });

  it.each([
    ['{"formatVersion":3}', 'is in the format of a later release'],
    ['{"formatVersion":1}', 'has a damaged manifest'],
    ['{"formatVersion":0}', 'has a damaged manifest'],
    ['null', 'has a damaged manifest'],
  ])('%s %s', async (manifest, message) => {
    expect(await refusalOf({ ...small, manifest })).toContain(message);
  });
});

// Stores hold backups like these. If one no longer opens, mend the reader: never make the files again.
describe('format 1', () => {
  const fixture = (name: string) =>
    readFileSync(join(__dirname, '__fixtures__/format-1', name));
  const manifest = () => String(fixture('manifest.json'));

  it('still opens', async () => {
    const frames = [fixture('snapshot.bin')];
    expect(await open({ manifest: manifest(), frames })).toMatchObject({
      summary: { ...SUMMARY, sizeBytes: 100, keyId: 'first' },
      contents: CONTENTS,
      snapshot: bytesOf(100),
    });
  });

  // Sealed here, since a fixture of two frames would be over a megabyte.
  it('still opens past its first frame', async () => {
    const { salt, open: openWith } = readManifest(ID, manifest());
    const info = 'edge-cluster backup 1 snapshot';
    const key = Buffer.from(
      hkdfSync('sha256', KEY.secret, Buffer.from(salt, 'hex'), info, 32),
    );
    const plain = bytesOf(MIB + 1);
    const sealed = [plain.subarray(0, MIB), plain.subarray(MIB)].flatMap(
      (frame, index) => {
        const nonce = Buffer.from([...Buffer.alloc(11), index]);
        const cipher = createCipheriv('aes-256-gcm', key, nonce);
        return [cipher.update(frame), cipher.final(), cipher.getAuthTag()];
      },
    );
    const opened = await collect(
      openWith([KEY]).seal.openSnapshot(sealed, { id: ID, sizeBytes: MIB + 1 }),
    );
    expect(digest(Buffer.concat(opened))).toBe(digest(plain));
  });
});

describe('format 2', () => {
  it('still opens', async () => {
    const fixture = (name: string) =>
      readFileSync(join(__dirname, '__fixtures__/format-2', name));
    const manifest = String(fixture('manifest.json'));
    expect(
      await open({ manifest, frames: [fixture('snapshot.bin')] }),
    ).toMatchObject({
      summary: { ...SUMMARY, reason: 'Delete' },
      contents: { ...CONTENTS, retiredNodes: RETIRED },
      snapshot: bytesOf(100),
    });
  });

  it("opens with fields of a later release, and with a spec that the API's rules refuse", async () => {
    const spec = { ...CONTENTS.spec, servers: 5 };
    const contents = {
      ...CONTENTS,
      later: true,
      spec: { ...spec, later: true, storage: { size: '2Gi', later: true } },
    };
    const sealed = new Seal(KEY, SALT).encrypt(
      'manifest',
      0,
      Buffer.from(JSON.stringify(contents)),
      JSON.stringify(JSON.parse(small.manifest).summary),
    );
    const opened = await open(edited({ sealed: sealed.toString('base64') }));
    expect(opened.contents).toEqual({ ...CONTENTS, spec });
  });
});
