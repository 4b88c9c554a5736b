export {
  backendPid,
  crashBackend,
  resetBackend,
  restartBackend,
  stopBackend,
  type RestartOptions,
} from './backend';
export { fetchAs, type Caller } from './callers';
export * from './catalog';
export * from './clients';
export * from './clusters';
export * from './env';
export * from './eventually';
export { fetchUrl } from './fetchUrl';
export * from './holdPods';
export * from './hostObjects';
export * from './kubectl';
export { removeLater, uniqueName } from './names';
export * from './request';
export * from './scaffolder';
export { tempPath, writeTempFile } from './tempFiles';
