import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { systemDirs } from '../common/files.ts';
import { openGatewayPort } from '../gateway/gatewayPort.ts';
import { hostAddresses, type HostName } from '../host/addresses.ts';
import { innerStateDir, stateLayout } from '../host/layout.ts';
import type { Programs } from '../programs/Programs.ts';
import { sourceDir } from '../sourceDir.ts';
import { confinementEnv } from './confinementEnv.ts';
import { machineNames } from './machineNames.ts';
import { identify, type ProcessIdentity, type RunRecord } from './runRecord.ts';

export function hostLog(stateDir: string): string {
  return join(stateLayout(stateDir).logs, 'host.log');
}

function joinCgroups(folders: string[]): string[] {
  const script =
    'while [ "$1" != -- ]; do echo $$ >"$1/cgroup.procs"; shift; done; shift; exec "$@"';
  return ['sh', '-ec', script, 'sh', ...folders, '--'];
}

/** Starts the host in namespaces of its own, detached. Ending the process that this gives ends it all. */
export async function launchHost(
  name: HostName,
  { stateDir, cgroups }: RunRecord,
  programs: Programs,
): Promise<ProcessIdentity> {
  mkdirSync(stateLayout(stateDir).logs, { recursive: true });
  const ports = name === 'default' ? [await openGatewayPort()] : [];
  const output = openSync(hostLog(stateDir), 'w');
  const child = spawn(
    'unshare',
    [
      ...[
        '--pid',
        '--fork',
        '--kill-child',
        '--mount-proc',
        '--mount',
        '--uts',
        '--ipc',
      ],
      // Joined after the fork: in v2, a parent left in the sandbox's top cgroup would block its controllers.
      ...joinCgroups(cgroups),
      ...[
        'ip',
        'netns',
        'exec',
        machineNames[name].sandbox,
        'unshare',
        '--cgroup',
      ],
      ...['bash', join(sourceDir, 'machine/seal.sh')],
      ...[process.execPath, join(sourceDir, 'host/main.ts')],
    ],
    {
      cwd: '/',
      detached: true,
      stdio: ['ignore', output, output, ...ports.map(({ fd }) => fd)],
      // Nothing of the caller's environment, such as a proxy, goes in.
      env: {
        PATH: [...programs.unpackedBinDirs, ...systemDirs].join(':'),
        STATE_DIR: stateDir,
        INNER_STATE_DIR: innerStateDir,
        NODE_NAME: hostAddresses[name].nodeName,
        ...confinementEnv(),
      },
    },
  );
  closeSync(output);
  ports.forEach(port => port.close());
  await once(child, 'spawn');
  child.unref();
  return identify(Number(child.pid));
}
