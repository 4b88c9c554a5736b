import { pageSchema, serviceQuerySchema } from '../schemas/list';
import {
  appliedManifestsSchema,
  manifestsRequestSchema,
} from '../schemas/manifests';
import { releaseRequestSchema, releaseSchema } from '../schemas/releases';
import { LONG_TIMEOUT_MS, type Routes, writeFlags } from './Route';

/** @internal */
export const DEPLOY_ROUTES = {
  applyManifests: {
    method: 'post',
    path: '/clusters/:name/manifests',
    summary:
      'Apply YAML or JSON manifests: all of them, or none if one is bad.',
    flags: writeFlags,
    body: manifestsRequestSchema,
    maxBodyKiB: 4096,
    answer: appliedManifestsSchema,
    timeoutMs: LONG_TIMEOUT_MS,
  },
  listReleases: {
    method: 'get',
    path: '/clusters/:name/releases',
    summary: "List a cluster's Helm releases.",
    query: serviceQuerySchema,
    answer: pageSchema(releaseSchema),
  },
  installRelease: {
    method: 'put',
    path: '/clusters/:name/releases/:namespace/:release',
    summary: 'Start to install or upgrade a release.',
    flags: writeFlags,
    body: releaseRequestSchema,
    maxBodyKiB: 512,
    status: 202,
    answer: releaseSchema,
  },
  getRelease: {
    method: 'get',
    path: '/clusters/:name/releases/:namespace/:release',
    summary: 'Read a release.',
    answer: releaseSchema,
  },
  uninstallRelease: {
    method: 'delete',
    path: '/clusters/:name/releases/:namespace/:release',
    summary: 'Start to uninstall a release. It answers 404 once it is gone.',
    status: 202,
    answer: releaseSchema,
  },
} as const satisfies Routes;
