import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  bodyOf,
  env,
  eventually,
  kubectlWith,
  request,
  tempPath,
  writeTempFile,
  type Kubectl,
} from '../harness';
import type { Caller } from '../harness/callers';
import { metadataOf, type Path } from './objects';

const PATIENCE_MS = 120_000;
const TIMEOUT = `--timeout=${PATIENCE_MS}ms`;

export const NO_ANSWER = 'no answer';

/** Reads until the value is the wanted one or the time is up, and gives the last, for the caller to assert on. */
export async function settled<Value>(
  read: () => Promise<Value>,
  wanted: Value | RegExp,
): Promise<Value> {
  return eventually(
    async () => {
      const value = await read();
      if (
        wanted instanceof RegExp
          ? !wanted.test(String(value))
          : !isDeepStrictEqual(value, wanted)
      ) {
        throw new Error('Not yet');
      }
      return value;
    },
    { timeoutMs: PATIENCE_MS },
  ).catch(read);
}

/** `accepted`, or what the API server said against it. */
export function verdictOn(call: Promise<unknown>): Promise<string> {
  return call.then(
    () => 'accepted',
    error => `refused: ${error.message.replace(/^.*? ended with \d+: /s, '')}`,
  );
}

function argsFor(kind: string, path: Path): string[] {
  const { name, namespace } = metadataOf(path);
  return [`--namespace=${namespace}`, `${kind}/${name}`];
}

/** What a cluster's owner does with kubectl. */
export class Tenant {
  readonly kubectl: Kubectl;

  constructor(private readonly kubeconfig: string) {
    this.kubectl = kubectlWith(kubeconfig);
  }

  static async of(cluster: string, owner: Caller): Promise<Tenant> {
    const path = `/clusters/${cluster}/kubeconfigs`;
    const { kubeconfig } = bodyOf(
      await request<{ kubeconfig: string }>(owner, 'POST', path, {}),
    );
    return new Tenant(kubeconfig);
  }

  async apply(...items: object[]): Promise<void> {
    await this.kubectl(
      ['apply', '--server-side', '--validate=false', '--filename=-'],
      { input: { apiVersion: 'v1', kind: 'List', items } },
    );
  }

  /** Returns once the namespaces admit pods. */
  async addNamespaces(...names: string[]): Promise<void> {
    await this.apply(
      ...names.flatMap(name => [
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
        {
          apiVersion: 'v1',
          kind: 'ServiceAccount',
          metadata: { name: 'default', namespace: name },
        },
      ]),
    );
  }

  /** Returns once the object is gone. */
  async delete(kind: string, path: Path): Promise<void> {
    await this.kubectl(['delete', ...argsFor(kind, path), TIMEOUT]);
  }

  get(kind: string, path: Path, jsonPath: string): Promise<string> {
    return this.kubectl([
      ...['get', ...argsFor(kind, path)],
      `--output=jsonpath=${jsonPath}`,
    ]);
  }

  /** If the condition does not come, the error describes the object. */
  async wait(kind: string, path: Path, condition: string): Promise<void> {
    const args = argsFor(kind, path);
    try {
      await this.kubectl(['wait', ...args, `--for=${condition}`, TIMEOUT]);
    } catch (error) {
      const state = await this.kubectl(['describe', ...args]).catch(String);
      throw new Error(`${error}\n${state}`);
    }
  }

  ready(pod: Path): Promise<void> {
    return this.wait('pod', pod, 'condition=Ready');
  }

  async rolledOut(kind: string, path: Path): Promise<void> {
    await this.kubectl(['rollout', 'status', ...argsFor(kind, path), TIMEOUT]);
  }

  async logs(pod: Path, ...flags: string[]): Promise<string> {
    const args = argsFor('pod', pod);
    return (await this.kubectl(['logs', ...args, ...flags])).trim();
  }

  /** The log of a pod, once it has succeeded. */
  async outputOf(pod: Path): Promise<string> {
    await this.wait('pod', pod, 'jsonpath={.status.phase}=Succeeded');
    return this.logs(pod);
  }

  async sh(pod: Path, script: string): Promise<string> {
    const args = ['exec', ...argsFor('pod', pod), '--container=main'];
    return (await this.kubectl([...args, '--', 'sh', '-c', script])).trim();
  }

  /** The page that a pod gets from an address in one try, or `NO_ANSWER`. */
  fetch(from: Path, address: string): Promise<string> {
    return this.sh(
      from,
      `timeout 3 wget -qO- http://${address} || echo ${NO_ANSWER}`,
    );
  }

  /** The first page that a pod gets from an address. */
  reach(from: Path, address: string): Promise<string> {
    return settled(
      () => this.fetch(from, address),
      new RegExp(`^(?!${NO_ANSWER})`),
    );
  }

  async connects(from: Path, host: string, port: number): Promise<boolean> {
    const script = `nc -w 3 ${host} ${port} -e true && echo open || echo closed`;
    return (await this.sh(from, script)) === 'open';
  }

  /** The messages of an object's Events that have this reason. */
  events(path: Path, reason: string): Promise<string> {
    const { name, namespace } = metadataOf(path);
    return this.kubectl([
      ...['get', 'events', `--namespace=${namespace}`],
      `--field-selector=involvedObject.name=${name},reason=${reason}`,
      '--output=jsonpath={.items[*].message}',
    ]);
  }

  /** Keeps a kubectl running during `use`, which can wait for its output to match a pattern. */
  async during<Result>(
    args: string[],
    use: (printed: (pattern: RegExp) => Promise<string>) => Promise<Result>,
  ): Promise<Result> {
    const child = spawn(join(env.binDir, 'kubectl'), [
      `--kubeconfig=${writeTempFile('kubeconfig', this.kubeconfig)}`,
      `--cache-dir=${tempPath('cache')}`,
      ...args,
    ]);
    let output = '';
    const keep = (text: Buffer): void => {
      output += text;
    };
    child.stdout.on('data', keep);
    child.stderr.on('data', keep);
    try {
      return await use(pattern => settled(async () => output.trim(), pattern));
    } finally {
      child.kill();
    }
  }
}
