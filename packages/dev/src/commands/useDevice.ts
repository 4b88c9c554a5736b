import { readFileSync } from 'node:fs';
import { type CommandOptions, Device } from '@edge-cluster/sandbox';
import { readDevEnv } from '../stack/devEnv.ts';
import type { StackState } from '../stack/StackState.ts';
import { print } from '../system/output.ts';
import { inCache } from '../system/paths.ts';
import type { DeviceCommand } from './parseCommand.ts';

/** Gives the exit code of the command that ran on the device. */
export async function useDevice(
  state: StackState,
  {
    device: name,
    off,
    reimage,
    script,
    nat,
    version,
    uplink,
    cloudInit,
  }: DeviceCommand,
): Promise<number> {
  const { hosts, binDir } = readDevEnv(state.dir);
  if (state.record()?.target.context) {
    throw new Error('Start without --context: devices need the sandbox.');
  }
  const device = new Device(
    { kubeconfig: hosts.default, binDir, cacheDir: inCache() },
    name,
    {
      version,
      behindNat: nat,
    },
  );
  if (off) {
    await device.switchOff();
    print(`${name} is off.`);
    return 0;
  }
  const userData = cloudInit && readFileSync(cloudInit, 'utf8');
  await (reimage ? device.reimage() : device.switchOn());
  if (uplink) {
    await (uplink === 'cut' ? device.cutUplink() : device.restoreUplink());
  }
  if (!script && !userData) {
    print(`${name} is on, at ${await device.address()}.`);
    return 0;
  }
  const options: CommandOptions = {
    onOutput: text => process.stdout.write(text),
  };
  const { exitCode } = await (userData
    ? device.runCloudInit(userData, options)
    : device.run(script, options));
  return exitCode;
}
