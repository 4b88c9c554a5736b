export {
  derivedSecret,
  readDevEnv,
  type DevEnv,
  type Store,
} from './stack/devEnv.ts';
export { KEEP_ALIVE_MS } from './stack/addresses.ts';
export { withPostgres } from './checks/withPostgres.ts';
export { backendCommand, stopStackBackend } from './stack/backend.ts';
export { inCache, repoRoot, stateDir } from './system/paths.ts';
