import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readText } from '../common/files.ts';
// Every key of k3s v1.34.10, with its type and environment variable.
import flags from './flags.json';

export type Role = 'server' | 'agent';
type Value = string | number | boolean | string[];
type Values = Map<string, Value>;
type Environment = Record<string, string | undefined>;

const known: Record<
  Role,
  Record<string, { type: string; env?: string }>
> = flags;
const defaultFile = '/etc/rancher/k3s/config.yaml';

function typeOf(role: Role, key: string, source: string): string {
  if (!Object.hasOwn(known[role], key))
    throw new Error(`${source}: k3s ${role} has no option "${key}"`);
  return known[role][key].type;
}

function checked(type: string, value: unknown, where: string): Value {
  if (type === 'string' && typeof value === 'string') return value;
  if (type === 'bool' && typeof value === 'boolean') return value;
  if (type === 'int' && typeof value === 'number' && Number.isInteger(value))
    return value;
  const items: unknown[] = [value].flat();
  if (type === 'list' && items.every(item => typeof item === 'string'))
    return items;
  // The value may be a secret, so it is not shown.
  throw new Error(`${where} must be of type ${type}`);
}

function fromText(type: string, text: string, where: string): Value {
  if (type === 'bool' && /^(true|false)$/.test(text)) return text === 'true';
  if (type === 'int' && /^-?\d+$/.test(text)) return Number(text);
  return checked(type, text, where);
}

function append(values: Values, key: string, value: Value): void {
  const earlier = values.get(key);
  values.set(
    key,
    Array.isArray(earlier) && Array.isArray(value)
      ? [...earlier, ...value]
      : value,
  );
}

function readArguments(role: Role, args: string[]): Values {
  const values: Values = new Map();
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const match = /^--?([^=]+)(?:=(.*))?$/s.exec(arg);
    if (!match)
      throw new Error(`argument ${args.length - rest.length} is not an option`);
    const key = match[1];
    const type = typeOf(role, key, 'the command line');
    const text = match[2] ?? (type === 'bool' ? 'true' : rest.shift());
    if (text === undefined) throw new Error(`--${key} needs a value`);
    append(values, key, fromText(type, text, `--${key}`));
  }
  return values;
}

function configFiles(named: string | undefined): string[] {
  if (named && !existsSync(named)) {
    throw new Error(
      `the config file ${named} does not exist; k3s would silently start with defaults`,
    );
  }
  const main = named ?? defaultFile;
  const dropIns = existsSync(`${main}.d`)
    ? readdirSync(`${main}.d`).filter(name => /\.ya?ml$/.test(name))
    : [];
  return [main, ...dropIns.sort().map(name => join(`${main}.d`, name))].filter(
    existsSync,
  );
}

function readFiles(role: Role, files: string[]): Values {
  const values: Values = new Map();
  for (const file of files) {
    const document: unknown =
      parse(readText(file), { version: '1.1', prettyErrors: false }) ?? {};
    if (typeof document !== 'object' || Array.isArray(document))
      throw new Error(`${file} must hold a map`);
    for (const [name, raw] of Object.entries({ ...document })) {
      const key = name.replace(/\+$/, '');
      if (key === name) values.delete(key);
      append(
        values,
        key,
        checked(typeOf(role, key, file), raw, `${file}: "${key}"`),
      );
    }
  }
  return values;
}

/** A role's settings, merged as k3s merges them, but with any unknown key or wrong type refused. */
export class Options {
  readonly #values: Values;

  constructor(role: Role, args: string[], env: Environment) {
    const given = readArguments(role, args);
    this.#values = readFiles(
      role,
      configFiles(env.K3S_CONFIG_FILE ?? given.get('config')?.toString()),
    );
    for (const [key, value] of given) append(this.#values, key, value);
    for (const [key, { type, env: variable }] of Object.entries(known[role])) {
      const text = variable && env[variable];
      if (text && !this.#values.has(key))
        this.#values.set(key, fromText(type, text, variable));
    }
  }

  text(key: string): string | undefined {
    return this.#values.get(key)?.toString();
  }

  isOn(key: string): boolean {
    return this.#values.get(key) === true;
  }

  list(key: string): string[] {
    const value = this.#values.get(key);
    return Array.isArray(value) ? value : [];
  }

  /** A list whose items may themselves hold commas. */
  items(key: string): string[] {
    return this.list(key).flatMap(item => item.split(','));
  }

  /** The content of `<key>-file` if that is set, and otherwise `<key>`. */
  secret(key: string): string | undefined {
    const file = this.text(`${key}-file`);
    return file ? readText(file).trim() : this.text(key);
  }
}
