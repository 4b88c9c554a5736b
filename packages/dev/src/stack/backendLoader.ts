// Runs before the backend's own code, and lets Node load that from source. It keeps on disk what every start would
// otherwise work out again, which is a third of its CPU time: compiled TypeScript, resolved imports and the config's schema.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { DiskCache } from '../system/DiskCache.ts';
import { hashFiles } from '../system/files.ts';
import { inRepo, repoRoot } from '../system/paths.ts';

/** The parts of Node's CommonJS loader that have no types. */
interface Loader {
  _extensions: Record<string, (module: LoadedModule, path: string) => void>;
  _resolveFilename(
    request: string,
    parent?: NodeJS.Module,
    isMain?: boolean,
    options?: { paths?: string[] },
  ): string;
}

interface LoadedModule {
  _compile(code: string, path: string, format: 'commonjs'): void;
}

interface ConfigLoader {
  loadConfigSchema(options: object): Promise<{ serialize(): object }>;
}

const loader = Module as unknown as Loader;
const backendRequire = createRequire(inRepo('packages/backend/package.json'));
const version = `${repoRoot()} ${hashFiles(repoRoot(), [
  'yarn.lock',
  'packages/dev/src/stack/backendLoader.ts',
  '{packages,plugins}/*/{package.json,config.d.ts}',
])}`;

function openCache<Value>(name: string): DiskCache<Value> {
  const path = inRepo('node_modules/.cache/edge-cluster', `${name}.json`);
  return new DiskCache(path, version);
}

/** As Backstage's `nodeTransform.cjs` does, but `import()` becomes `require`, so that no hook for ES modules is needed. */
function compile(source: string, filename: string): string {
  return backendRequire('@swc/core').transformSync(source, {
    filename,
    sourceMaps: 'inline',
    module: { type: 'commonjs' },
    jsc: { target: 'es2024', parser: { syntax: 'typescript' } },
  }).code;
}

function loadTypeScript(): void {
  const cache = openCache<{ hash: string; code: string }>('compiled');
  loader._extensions['.ts'] = (module, path) => {
    const source = readFileSync(path, 'utf8');
    const hash = createHash('sha256').update(source).digest('hex');
    const cached = cache.get(path);
    const { code } =
      cached?.hash === hash
        ? cached
        : cache.set(path, { hash, code: compile(source, path) });
    module._compile(code, path, 'commonjs');
  };
}

/** Only what installed packages import, since the checkout's own files move. */
function cacheResolvedImports(): void {
  const cache = openCache<string>('resolved');
  const resolve = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (request, parent, isMain, options) => {
    if (options?.paths || !parent?.path?.includes('/node_modules/')) {
      return resolve(request, parent, isMain, options);
    }
    const key = `${parent.path}\0${request}`;
    return (
      cache.get(key) ??
      cache.set(key, resolve(request, parent, isMain, options))
    );
  };
}

/** Backstage compiles every `config.d.ts` to learn which values its log must hide. */
function cacheConfigSchema(): void {
  const cache = openCache<object>('config-schema');
  const configLoader: ConfigLoader = backendRequire('@backstage/config-loader');
  const load = configLoader.loadConfigSchema;
  configLoader.loadConfigSchema = async options => {
    const key = JSON.stringify(options);
    const serialized =
      cache.get(key) ?? cache.set(key, (await load(options)).serialize());
    return load({ serialized });
  };
}

loadTypeScript();
cacheResolvedImports();
cacheConfigSchema();
