export { createAddonsStep } from './addons/addonsStep';
export { releaseHandlers } from './helm/releaseHandlers';
export { applyManifests } from './manifests/applyManifests';
