import { availableParallelism } from 'node:os';
import { installBareHost } from '@edge-cluster/sandbox';
import type { Check, Part } from '../checks/Part.ts';
import { listE2eFiles, runE2eFiles, runUnitTests } from '../checks/runJest.ts';
import { staticChecks } from '../checks/staticChecks.ts';
import type { LocalPart, TestCommand } from '../commands/parseCommand.ts';
import { progress } from '../system/output.ts';
import { inCache } from '../system/paths.ts';
import type { CpuGate } from './CpuGate.ts';
import { longestFirst } from './longestFirst.ts';
import { runQueue, type Job, type Resource } from './runQueue.ts';

/** Checks that keep a core busy take turns. `types` and `api` also write the same files. */
const BUSY_CORE: Resource = { capacity: 1 };

/** Each file has a host and a backend of its own, so none needs the stack. */
async function integrationJobs(part: Part, args: string[]): Promise<Job[]> {
  const options = { args, config: 'jest.integration.config.js' };
  try {
    await installBareHost({ cacheDir: inCache(), log: progress });
    const files = await listE2eFiles(['integration/*.test.ts'], options);
    return files.sort(longestFirst).map(file => ({
      run: () => part.run(write => runE2eFiles([file], options, write), file),
    }));
  } catch (error) {
    return [{ run: () => part.run(() => Promise.reject(error)) }];
  }
}

/** Beside the stack, unit tests get half of the cores: some have short timeouts. */
function unitCheck({ jestArgs, stackParts }: TestCommand): Check {
  const setsWorkers = jestArgs.some(arg =>
    /^(-i|-w|--runInBand|--maxWorkers)/.test(arg),
  );
  const workers =
    stackParts.length > 0 && !setsWorkers ? ['--maxWorkers=50%'] : [];
  return write => runUnitTests([...jestArgs, ...workers], write);
}

/** The jobs of the parts that need no stack. This installs programs that the sandbox also installs, so call it before a start. */
export async function localJobs(
  parts: Map<LocalPart, Part>,
  command: TestCommand,
): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const [name, part] of parts) {
    if (name === 'integration') {
      jobs.push(...(await integrationJobs(part, command.jestArgs)));
    } else {
      const check = name === 'unit' ? unitCheck(command) : staticChecks[name];
      jobs.push({ uses: BUSY_CORE, run: () => part.run(check) });
    }
  }
  return jobs;
}

export function runLocalJobs(
  jobs: Job[],
  command: TestCommand,
  gate: CpuGate,
): Promise<void> {
  // It asks for more idle CPU than the stack's queue, whose longer files should get that first.
  const max = availableParallelism() + 1;
  const min = command.stackParts.length > 0 ? 1 : 2;
  return runQueue(jobs, { min, max, idleCores: 0.35 }, gate);
}
