export {
  derivedSecret,
  readDevEnv,
  type DevEnv,
  type Store,
} from './stack/devEnv.ts';
export { repoRoot, stateDir } from './system/paths.ts';
