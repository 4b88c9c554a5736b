import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TARGETS } from './__testUtils__/targets';

const SEED = Number(process.env.EDGE_CLUSTER_FUZZ_SEED ?? 1);
const RUNS = Number(process.env.EDGE_CLUSTER_FUZZ_RUNS ?? 500);
const HEAP_MIB = 256;
// Ends a parser that hangs. A run needs a small part of it.
const TIME_MS = 60_000 + RUNS * 100;

it.each(Object.keys(TARGETS))(
  'damaged %s are read rightly or refused, within a cap on time and memory',
  async target => {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [
        `--max-old-space-size=${HEAP_MIB}`,
        ...['--require', '@backstage/cli/config/nodeTransform.cjs'],
        join(__dirname, '__testUtils__/fuzz.ts'),
        ...[target, SEED, RUNS].map(String),
      ],
      { cwd: __dirname, timeout: TIME_MS, killSignal: 'SIGKILL' },
    );
    const { accepted, refused } = JSON.parse(stdout);
    expect(accepted + refused).toBe(RUNS);
    // Otherwise the inputs miss one side of the parser.
    expect(Math.min(accepted, refused)).toBeGreaterThan(0);
  },
  TIME_MS + 10_000,
);
