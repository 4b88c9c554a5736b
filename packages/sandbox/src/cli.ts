import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from './common/waitFor.ts';
import { startSandbox } from './startSandbox.ts';
import { stopSandbox } from './stopSandbox.ts';

function log(line: string): void {
  process.stderr.write(`${line}\n`);
}

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { 'state-dir': { type: 'string', default: '.dev/sandbox' } },
  });
  const stateDir = values['state-dir'];
  const cacheDir = join(
    process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
    'edge-cluster',
  );
  if (positionals[0] === 'start') {
    const sandbox = await startSandbox({ cacheDir, stateDir, log });
    process.stdout.write(`${JSON.stringify(sandbox, undefined, 2)}\n`);
  } else if (positionals[0] === 'stop') {
    await stopSandbox({ stateDir });
  } else {
    throw new Error('Usage: cli.ts start|stop [--state-dir DIR]');
  }
}

main().catch(error => {
  log(messageOf(error));
  process.exitCode = 1;
});
