export { createAddonsStep } from './addons/addonsStep';
export { ReleaseService } from './helm/ReleaseService';
export { ManifestService } from './manifests/ManifestService';
export { deployHandlers } from './routes';
