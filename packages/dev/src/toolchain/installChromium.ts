import { findOnPath } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { runQuietly } from '../system/run.ts';

/** Gives the path of a Chromium, installing Debian's if there is none. */
export async function installChromium(): Promise<string> {
  const found = process.env.CHROMIUM_PATH || findOnPath('chromium');
  if (found) {
    return found;
  }
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) {
    throw new Error('Install chromium, or set CHROMIUM_PATH to a Chrome.');
  }
  progress('Installing chromium');
  const apt = (...args: string[]): Promise<string> =>
    runQuietly('apt-get', ['-o', 'DPkg::Lock::Timeout=300', ...args], {
      env: { DEBIAN_FRONTEND: 'noninteractive' },
    });
  await apt('update');
  await apt(
    'install',
    '--yes',
    '--no-install-recommends',
    'chromium',
    'fonts-liberation',
  );
  return '/usr/bin/chromium';
}
