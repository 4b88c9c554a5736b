import { readJson, writePrivate } from './files.ts';

const SAVE_AFTER_MS = 1_000;

/** A map that outlasts its process. It starts empty whenever its version has changed. */
export class DiskCache<Value> {
  readonly #path: string;
  readonly #version: string;
  readonly #entries: Map<string, Value>;
  #saving?: NodeJS.Timeout;

  constructor(path: string, version: string) {
    this.#path = path;
    this.#version = version;
    const saved = readJson<{
      version: string;
      entries: Array<[string, Value]>;
    }>(path);
    this.#entries = new Map(saved?.version === version ? saved.entries : []);
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: string, value: Value): Value {
    this.#entries.set(key, value);
    this.#saving ??= setTimeout(() => this.#save(), SAVE_AFTER_MS).unref();
    return value;
  }

  #save(): void {
    this.#saving = undefined;
    const entries = [...this.#entries];
    writePrivate(
      this.#path,
      JSON.stringify({ version: this.#version, entries }),
    );
  }
}
