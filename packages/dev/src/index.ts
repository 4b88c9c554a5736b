export {
  derivedSecret,
  readDevEnv,
  type DevEnv,
  type Store,
} from './stack/devEnv.ts';
export { backendCommand } from './stack/backend.ts';
export { repoRoot, stateDir } from './system/paths.ts';
