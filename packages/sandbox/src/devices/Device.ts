import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import { waitFor } from '../common/waitFor.ts';
import { podRangeBits, spareAddressOf } from '../host/addresses.ts';
import { defaultPath } from '../images/ImageSpec.ts';
import { kubernetesVersions } from '../programs/versions.ts';
import {
  deviceObjects,
  type DeviceOptions,
  filesDir,
} from './deviceObjects.ts';
import { devicesNamespace } from './devicesNamespace.ts';

/** A running sandbox. */
export interface DeviceHost {
  kubeconfig: string;
  /** Where `kubectl` is. */
  binDir: string;
  cacheDir: string;
}

export interface CommandOptions {
  /** After this the command is ended, with exit code 124. Six minutes unless given, which outlasts kubeadm's own waits. */
  timeoutSeconds?: number;
  onOutput?(text: string): void;
}

export interface CommandResult {
  exitCode: number;
  /** Standard output and errors together. */
  output: string;
}

const waitSeconds = 120;

/** A machine with its own network, containerd, kubelet and kubeadm. Its name is its hostname. */
export class Device {
  readonly name: string;
  readonly #program: string;
  readonly #cacheDir: string;
  readonly #flags: string[];
  readonly #options: DeviceOptions;

  constructor(
    { kubeconfig, binDir, cacheDir }: DeviceHost,
    name: string,
    {
      version = kubernetesVersions[0],
      behindNat = false,
    }: Partial<DeviceOptions> = {},
  ) {
    if (!/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name)) {
      throw new Error(
        'Name the device with up to 63 lower-case letters, digits and inner hyphens.',
      );
    }
    if (!kubernetesVersions.some(each => each === version)) {
      throw new Error(
        `Give a device the version ${kubernetesVersions.join(' or ')}.`,
      );
    }
    this.name = name;
    this.#cacheDir = cacheDir;
    this.#options = { version, behindNat };
    this.#program = join(binDir, 'kubectl');
    this.#flags = [
      `--kubeconfig=${kubeconfig}`,
      `--namespace=${devicesNamespace}`,
    ];
  }

  /** Starts it with an empty disk, unless it is already on. */
  async switchOn(): Promise<void> {
    if (
      !(await this.#kubectl(['get', `pod/${this.name}`, '--ignore-not-found']))
    ) {
      const items = deviceObjects(this.name, this.#options, this.#cacheDir);
      await this.#kubectl(
        ['apply', '--server-side', '--validate=false', '--filename=-'],
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      );
    }
    await this.#kubectl([
      ...['wait', `pod/${this.name}`, '--for=condition=Ready'],
      `--timeout=${waitSeconds}s`,
    ]);
  }

  /** A power cut: it tells its cluster nothing. Its disk is lost too. */
  async switchOff(): Promise<void> {
    await this.#kubectl([
      ...['delete', `pod/${this.name}`, '--ignore-not-found'],
      `--timeout=${waitSeconds}s`,
    ]);
  }

  /** The same name, with an empty disk and a new address. */
  async reimage(): Promise<void> {
    await this.switchOff();
    await this.switchOn();
  }

  /** A power cut that spares the disk. It returns once the enabled services are starting. */
  async reboot(): Promise<void> {
    await this.#mustRun('rm /run/booted');
    // The reboot may end this command too.
    await this.run('echo reboot >/run/systemd/requests');
    await waitFor(
      `${this.name} to boot`,
      async () => (await this.run('test -e /run/booted')).exitCode === 0,
    );
  }

  /** From now on, every packet to or from it is lost. `run` still works. */
  cutUplink(): Promise<void> {
    return this.#tellRouter('cut');
  }

  restoreUplink(): Promise<void> {
    return this.#tellRouter('restore');
  }

  /** Behind NAT, its router silently drops the rest of every open connection. */
  forgetConnections(): Promise<void> {
    return this.#tellRouter('forget');
  }

  /** Behind NAT, this is its router's address. */
  address(): Promise<string> {
    return this.#kubectl([
      ...['get', `pod/${this.name}`],
      '--output=jsonpath={.status.podIP}',
    ]);
  }

  /** Gives it a second address, which a node uses only if told to. */
  async addAddress(): Promise<string> {
    const address = spareAddressOf(await this.address());
    await this.#mustRun(
      `ip address replace ${address}/${podRangeBits} dev eth0`,
    );
    return address;
  }

  /** Makes a hostname resolve to an address, for the device and its pods on the host's network, also running ones. */
  async pointName(hostname: string, address: string): Promise<void> {
    if (!/^[a-z0-9][-.a-z0-9]*$/i.test(hostname) || !isIP(address)) {
      throw new Error(
        `Give a hostname and an IP address, not ${hostname} and ${address}.`,
      );
    }
    await this.#mustRun(`bash ${filesDir}/pointName.sh ${hostname} ${address}`);
  }

  /** Has cloud-init act on this user data, as at a first boot. */
  runCloudInit(
    userData: string,
    options?: CommandOptions,
  ): Promise<CommandResult> {
    return this.run(
      `bash ${filesDir}/cloudInit.sh ${Buffer.from(userData).toString(
        'base64',
      )}`,
      options,
    );
  }

  /** Runs a command with `sh -c`, as root. */
  async run(
    command: string,
    { timeoutSeconds = 360, onOutput }: CommandOptions = {},
  ): Promise<CommandResult> {
    const child = spawn(
      this.#program,
      [
        ...[...this.#flags, 'exec', this.name, '--container=device', '--'],
        ...['nsenter', '--target=1', '--cgroup', '--net'],
        ...['env', '-i', `PATH=${defaultPath}`, 'HOME=/root'],
        ...['timeout', '--kill-after=2', String(timeoutSeconds)],
        ...['sh', '-c', command],
      ],
      {
        stdio: ['ignore', 'pipe', 'pipe'],
        timeout: (timeoutSeconds + 30) * 1000,
      },
    );
    let output = '';
    const collect = (text: string): void => {
      output += text;
      onOutput?.(text);
    };
    child.stdout.setEncoding('utf8').on('data', collect);
    child.stderr.setEncoding('utf8').on('data', collect);
    await once(child, 'close');
    if (child.exitCode === null)
      throw new Error(`The device ${this.name} did not answer: ${output}`);
    return { exitCode: child.exitCode, output };
  }

  async #mustRun(command: string): Promise<void> {
    const { exitCode, output } = await this.run(command, {
      timeoutSeconds: 30,
    });
    if (exitCode !== 0) throw new Error(output);
  }

  #tellRouter(action: 'cut' | 'restore' | 'forget'): Promise<void> {
    return this.#mustRun(
      `nsenter --net=/run/netns/router bash ${filesDir}/router.sh ${action}`,
    );
  }

  #kubectl(args: string[], input?: string): Promise<string> {
    return run(this.#program, [...this.#flags, ...args], {
      input,
      timeoutMs: (waitSeconds + 10) * 1000,
    });
  }
}
