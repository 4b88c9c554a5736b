import { resolve } from 'node:path';
import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import type { Target } from '../stack/StackState.ts';

const LOCAL_PARTS = [
  'format',
  'lint',
  'types',
  'api',
  'lockfile',
  'workflows',
  'unit',
  'integration',
] as const;
const STACK_PARTS = ['e2e', 'browser', 'install'] as const;
/** These run only when named, or with --full. */
const SLOW_PARTS = ['install'];
const HOST_ACTIONS = ['start', 'stop', 'remove'] as const;
const EXPOSURES = ['LoadBalancer', 'NodePort', 'ClusterIP'];

export type LocalPart = (typeof LOCAL_PARTS)[number];
export type StackPart = (typeof STACK_PARTS)[number] | 'bench';

export interface TestCommand {
  name: 'test';
  needsStack: boolean;
  target: Target;
  localParts: LocalPart[];
  stackParts: StackPart[];
  /** Also runs the slow stories that a plain run has on one distribution only. */
  full: boolean;
  jestArgs: string[];
}

export interface DeviceCommand {
  name: 'device';
  needsStack: false;
  device: string;
  off: boolean;
  reimage: boolean;
  nat: boolean;
  /** The version of its Kubernetes programs. */
  version?: string;
  uplink?: string;
  /** The path of a file of user data. */
  cloudInit?: string;
  /** For the device's shell. May be empty. */
  script: string;
}

export interface RestartCommand {
  name: 'restart-backend';
  needsStack: false;
  kill: boolean;
  wipeDatabase: boolean;
  config?: string;
}

export interface SecondHostCommand {
  name: 'second-host';
  needsStack: false;
  action: (typeof HOST_ACTIONS)[number];
  wipe: boolean;
}

export type Command =
  | DeviceCommand
  | TestCommand
  | { name: 'start'; needsStack: true; target: Target; detach: boolean }
  | { name: 'try'; needsStack: true; target: Target }
  | { name: 'stop'; needsStack: false }
  | { name: 'pack'; needsStack: false; dir: string }
  | RestartCommand
  | SecondHostCommand;

const targetOptions = {
  context: { type: 'string' },
  exposure: { type: 'string' },
} satisfies ParseArgsOptionsConfig;

function toTarget(
  flags: Omit<Target, 'hosts'>,
  env: NodeJS.ProcessEnv,
): Target {
  const context = flags.context ?? (env.EDGE_CLUSTER_CONTEXT || undefined);
  const exposure = flags.exposure ?? (env.EDGE_CLUSTER_EXPOSURE || undefined);
  if (context === '') {
    throw new Error('Give --context the name of a kubeconfig context.');
  }
  if (exposure !== undefined && !EXPOSURES.includes(exposure)) {
    throw new Error(`Give --exposure one of: ${EXPOSURES.join(', ')}.`);
  }
  if (context && flags.pull) {
    throw new Error('Leave out --pull with --context: it is for the sandbox.');
  }
  return { context, exposure, pull: flags.pull };
}

function toHostCount(text: string, { context }: Target): Target['hosts'] {
  if (text !== '1' && text !== '2') {
    throw new Error('Give --hosts 1 or 2.');
  }
  if (text === '2' && context) {
    throw new Error('Leave out --hosts with --context: it is for the sandbox.');
  }
  return text === '2' ? 2 : 1;
}

/** On the user's own cluster, each member may cost a load balancer. */
function toPoolSize(text: string | undefined, { context }: Target): number {
  if (text === undefined) {
    return context ? 0 : 1;
  }
  if (!/^\d$/.test(text)) {
    throw new Error('Give --pool-size a number from 0 to 9.');
  }
  return Number(text);
}

function parseStart(args: string[], env: NodeJS.ProcessEnv): Command {
  const { values } = parseArgs({
    args,
    options: {
      ...targetOptions,
      detach: { type: 'boolean', default: false },
      pull: { type: 'boolean' },
      hosts: { type: 'string', default: env.EDGE_CLUSTER_HOSTS || '1' },
      'pool-size': { type: 'string' },
    },
  });
  const target = toTarget(values, env);
  target.hosts = toHostCount(values.hosts, target);
  target.poolSize = toPoolSize(
    values['pool-size'] ?? (env.EDGE_CLUSTER_POOL_SIZE || undefined),
    target,
  );
  return { name: 'start', needsStack: true, target, detach: values.detach };
}

function parseRestart(args: string[]): Command {
  const { values } = parseArgs({
    args,
    options: {
      kill: { type: 'boolean', default: false },
      'wipe-database': { type: 'boolean', default: false },
      config: { type: 'string' },
    },
  });
  const config = values.config && resolve(values.config);
  return {
    name: 'restart-backend',
    needsStack: false,
    kill: values.kill,
    wipeDatabase: values['wipe-database'],
    config,
  };
}

function parsePack(args: string[]): Command {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  if (positionals.length !== 1 || positionals[0] === '') {
    throw new Error('Give pack one folder, to write the tarballs to.');
  }
  return { name: 'pack', needsStack: false, dir: resolve(positionals[0]) };
}

function parseSecondHost(args: string[]): SecondHostCommand {
  const { values, positionals } = parseArgs({
    args,
    options: { wipe: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  const action = HOST_ACTIONS.find(known => known === positionals[0]);
  if (!action || positionals.length > 1) {
    throw new Error(`Give second-host one of: ${HOST_ACTIONS.join(', ')}.`);
  }
  if (values.wipe && action !== 'remove') {
    throw new Error('Use --wipe only with remove.');
  }
  return { name: 'second-host', needsStack: false, action, wipe: values.wipe };
}

function parseDevice(args: string[]): DeviceCommand {
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const { values, positionals } = parseArgs({
    args: args.slice(0, split),
    options: {
      off: { type: 'boolean', default: false },
      reimage: { type: 'boolean', default: false },
      nat: { type: 'boolean', default: false },
      version: { type: 'string' },
      uplink: { type: 'string' },
      'cloud-init': { type: 'string' },
    },
    allowPositionals: true,
  });
  const script = args.slice(split + 1).join(' ');
  if (positionals.length !== 1) {
    throw new Error('Give device one name, and put -- before its command.');
  }
  if (![undefined, 'cut', 'restore'].includes(values.uplink)) {
    throw new Error('Give --uplink cut or restore.');
  }
  if (values['cloud-init'] && script) {
    throw new Error('Give either --cloud-init or a command.');
  }
  if (values.off && args.length > 2) {
    throw new Error('Use --off alone: a device that is off runs nothing.');
  }
  return {
    name: 'device',
    needsStack: false,
    device: positionals[0],
    ...values,
    cloudInit: values['cloud-init'],
    script,
  };
}

function parseTest(
  name: 'test' | 'bench',
  args: string[],
  env: NodeJS.ProcessEnv,
): TestCommand {
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const { values, positionals } = parseArgs({
    args: args.slice(0, split),
    options: { ...targetOptions, full: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  if (name === 'bench' && positionals.length > 0) {
    throw new Error(
      'Put -- before what is meant for jest: bench has no parts.',
    );
  }
  const known: string[] = [...LOCAL_PARTS, ...STACK_PARTS];
  const unknown = positionals.find(part => !known.includes(part));
  if (unknown !== undefined) {
    throw new Error(
      `There is no part ${unknown}. Pick from: ${known.join(', ')}.`,
    );
  }
  const isChosen = (part: string): boolean =>
    positionals.length === 0
      ? values.full || !SLOW_PARTS.includes(part)
      : positionals.includes(part);
  const stackParts: StackPart[] =
    name === 'bench' ? ['bench'] : STACK_PARTS.filter(isChosen);
  return {
    name: 'test',
    needsStack: stackParts.length > 0,
    target: {
      ...toTarget(values, env),
      // Tests trade the tenants' memory for CPU time. Benchmarks measure the defaults.
      gcPercent: name === 'test' ? 400 : undefined,
    },
    localParts: name === 'bench' ? [] : LOCAL_PARTS.filter(isChosen),
    stackParts,
    full: values.full,
    jestArgs: args.slice(split + 1),
  };
}

/** Reads one of `./dev`'s own commands. Any other program gives undefined. */
export function parseCommand(
  [name, ...args]: string[],
  env: NodeJS.ProcessEnv,
): Command | undefined {
  switch (name) {
    case 'start':
      return parseStart(args, env);
    case 'try': {
      const { values } = parseArgs({ args, options: targetOptions });
      return { name, needsStack: true, target: toTarget(values, env) };
    }
    case 'stop':
      parseArgs({ args });
      return { name, needsStack: false };
    case 'restart-backend':
      return parseRestart(args);
    case 'second-host':
      return parseSecondHost(args);
    case 'pack':
      return parsePack(args);
    case 'device':
      return parseDevice(args);
    case 'test':
    case 'bench':
      return parseTest(name, args, env);
    default:
      return undefined;
  }
}
