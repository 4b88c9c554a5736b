export { derivedSecret, readDevEnv, type DevEnv } from './stack/devEnv.ts';
export { repoRoot, stateDir } from './system/paths.ts';
