// Jest reads, transforms and compiles every dependency again for each test file, which is about half of a typical file's time.
// This runtime does that once. Each test file still gets its own instance of every module.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Context } from 'node:vm';
import { inRepo } from '../system/paths.ts';
import { ScriptCache } from './ScriptCache.ts';

interface ProjectConfig {
  id: string;
  transform: unknown;
  transformIgnorePatterns: string[];
}

interface TransformOptions {
  isInternalModule?: boolean;
}

/** The private parts of jest-runtime 30.2 that are used here. */
interface Runtime {
  _config: ProjectConfig;
  _environment: { getVmContext(): Context | null };
  constructInjectedModuleParameters(): string[];
  transformFile(filename: string, options?: TransformOptions): string;
  createScriptFromCode(code: string, filename: string): unknown;
}

const BackstageRuntime: new () => Runtime = createRequire(
  inRepo('package.json'),
)('@backstage/cli/config/jestCachingModuleLoader');

const caches = new Map<string, ScriptCache>();

function cacheFor(config: ProjectConfig): ScriptCache {
  const { id, transform, transformIgnorePatterns } = config;
  const key = createHash('sha256')
    .update(JSON.stringify([id, transform, transformIgnorePatterns]))
    .digest('hex')
    .slice(0, 16);
  const cache =
    caches.get(key) ??
    new ScriptCache(inRepo('node_modules/.cache/edge-cluster', `jest-${key}`));
  caches.set(key, cache);
  return cache;
}

function isInstalled(filename: string): boolean {
  return filename.includes('/node_modules/');
}

export default class CachingRuntime extends BackstageRuntime {
  readonly #cache = cacheFor(this._config);
  /** Jest compiles a file right after it has asked for its transform. */
  #options?: TransformOptions;

  transformFile(filename: string, options?: TransformOptions): string {
    this.#options = options;
    return isInstalled(filename) ? '' : super.transformFile(filename, options);
  }

  createScriptFromCode(code: string, filename: string): unknown {
    const context = this._environment.getVmContext();
    if (!context || !isInstalled(filename)) {
      return super.createScriptFromCode(code, filename);
    }
    const script = this.#cache.get(filename, () => {
      const parameters = this.constructInjectedModuleParameters().join(', ');
      const body = super.transformFile(filename, this.#options);
      return `(function (${parameters}) {${body.replace(/^#!/, '//')}\n})`;
    });
    return script.runInContext(context);
  }
}
