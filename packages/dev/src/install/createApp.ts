import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { inRepo } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';

// In a process of its own, since it prints a line for each file.
const TEMPLATING = `
  const [tasks, template, dir] = process.argv.slice(1);
  require(tasks).templatingTask(template, dir, { name: 'fresh', defaultBranch: 'main' });
`;

/** Writes the files that `create-app` writes. Its command itself would also fetch one from GitHub. */
export async function createApp(
  template: 'default-app' | 'legacy-app',
  dir: string,
): Promise<void> {
  const { resolve } = createRequire(inRepo('packages/dev/package.json'));
  const root = dirname(resolve('@backstage/create-app/package.json'));
  await runQuietly(process.execPath, [
    ...['--eval', TEMPLATING],
    join(root, 'dist/lib/tasks.cjs.js'),
    join(root, 'templates', template),
    dir,
  ]);
}
