import { existsSync, readFileSync, statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { Script } from 'node:vm';
import { writePrivate } from '../system/files.ts';

/** Fewer new modules than this are not worth writing the whole cache again. */
const WORTH_SAVING = 100;

interface Entry {
  modifiedAt: number;
  code: string;
  bytecode?: Buffer;
}

/** The modules of installed packages, transformed and compiled. It is kept in memory, and on disk for the next process. */
export class ScriptCache {
  readonly #path: string;
  readonly #entries: Map<string, Entry>;
  readonly #scripts = new Map<string, Script>();

  constructor(path: string) {
    this.#path = path;
    this.#entries = existsSync(path)
      ? deserialize(readFileSync(path))
      : new Map();
    process.once('exit', () => this.#save());
  }

  /** `load` gives the file's code as an expression. */
  get(filename: string, load: () => string): Script {
    let script = this.#scripts.get(filename);
    if (!script) {
      const modifiedAt = statSync(filename).mtimeMs;
      const saved = this.#entries.get(filename);
      const entry =
        saved?.modifiedAt === modifiedAt ? saved : { modifiedAt, code: load() };
      script = new Script(entry.code, { filename, cachedData: entry.bytecode });
      if (script.cachedDataRejected) {
        entry.bytecode = undefined;
      }
      this.#entries.set(filename, entry);
      this.#scripts.set(filename, script);
    }
    return script;
  }

  /** Bytecode that is taken this late includes the functions that have been called. */
  #save(): void {
    const fresh = [...this.#entries].filter(([, entry]) => !entry.bytecode);
    if (fresh.length >= WORTH_SAVING) {
      for (const [filename, entry] of fresh) {
        entry.bytecode = this.#scripts.get(filename)?.createCachedData();
      }
      writePrivate(this.#path, serialize(this.#entries));
    }
  }
}
