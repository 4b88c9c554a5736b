import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import { podRangeBits, spareAddressOf } from '../host/addresses.ts';
import { defaultPath } from '../images/ImageSpec.ts';
import { kubernetesVersions } from '../programs/versions.ts';
import { deviceObjects, filesDir } from './deviceObjects.ts';
import { devicesNamespace } from './devicesNamespace.ts';

/** A running sandbox. */
export interface DeviceHost {
  kubeconfig: string;
  /** Where `kubectl` is. */
  binDir: string;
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
  readonly #flags: string[];
  readonly #version: string;

  /** `version` is that of its Kubernetes programs, such as 1.33.4. */
  constructor(
    { kubeconfig, binDir }: DeviceHost,
    name: string,
    version: string = kubernetesVersions[0],
  ) {
    if (!/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name)) {
      throw new Error(
        'Name the device with up to 63 lower-case letters, digits and inner hyphens.',
      );
    }
    this.name = name;
    this.#version = version;
    this.#program = join(binDir, 'kubectl');
    this.#flags = [
      `--kubeconfig=${kubeconfig}`,
      `--namespace=${devicesNamespace}`,
    ];
  }

  /** Starts it with an empty disk, unless it is already on. */
  async switchOn(): Promise<void> {
    const items = deviceObjects(this.name, this.#version);
    await this.#kubectl(
      ['apply', '--server-side', '--validate=false', '--filename=-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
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

  address(): Promise<string> {
    return this.#kubectl([
      ...['get', `pod/${this.name}`],
      '--output=jsonpath={.status.podIP}',
    ]);
  }

  /** Gives it a second address, which a node uses only if told to. */
  async addAddress(): Promise<string> {
    const address = spareAddressOf(await this.address());
    const { exitCode, output } = await this.run(
      `ip address replace ${address}/${podRangeBits} dev eth0`,
    );
    if (exitCode !== 0) throw new Error(output);
    return address;
  }

  /** Makes a hostname resolve to an address, for the device and its pods on the host's network, also running ones. */
  async pointName(hostname: string, address: string): Promise<void> {
    if (!/^[a-z0-9][-.a-z0-9]*$/i.test(hostname) || !isIP(address)) {
      throw new Error(
        `Give a hostname and an IP address, not ${hostname} and ${address}.`,
      );
    }
    const { exitCode, output } = await this.run(
      `bash ${filesDir}/pointName.sh ${hostname} ${address}`,
      { timeoutSeconds: 30 },
    );
    if (exitCode !== 0) throw new Error(output);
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
        ...['nsenter', '--target=1', '--cgroup'],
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

  #kubectl(args: string[], input?: string): Promise<string> {
    return run(this.#program, [...this.#flags, ...args], {
      input,
      timeoutMs: (waitSeconds + 10) * 1000,
    });
  }
}
