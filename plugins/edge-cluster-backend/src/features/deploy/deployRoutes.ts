import {
  appliedManifestsSchema,
  manifestsRequestSchema,
  pageSchema,
  ReleaseName,
  releaseRequestSchema,
  releaseSchema,
  serviceQuerySchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noQuery, Route, route, writeQuery } from '../../api/routing/Route';

const RELEASE_PATH = '/clusters/:name/releases/:namespace/:release';

function releaseIn(params: Record<string, string>): ReleaseName {
  return { namespace: params.namespace, name: params.release };
}

export const DEPLOY_ROUTES: Route[] = [
  route({
    id: 'applyManifests',
    method: 'post',
    path: '/clusters/:name/manifests',
    summary:
      'Apply YAML or JSON manifests: all of them, or none if one is bad.',
    query: writeQuery,
    body: manifestsRequestSchema,
    bodyLimit: 4096,
    answer: appliedManifestsSchema,
    handle: ({ manifests }, { caller, name, body, query }) =>
      manifests.apply(caller, name, body, query),
  }),
  route({
    id: 'listReleases',
    method: 'get',
    path: '/clusters/:name/releases',
    summary: "List a cluster's Helm releases.",
    query: serviceQuerySchema,
    answer: pageSchema(releaseSchema),
    handle: ({ releases }, { caller, name, query }) =>
      releases.list(caller, name, query),
  }),
  route({
    id: 'installRelease',
    method: 'put',
    path: RELEASE_PATH,
    summary: 'Start to install or upgrade a release.',
    query: writeQuery,
    body: releaseRequestSchema,
    bodyLimit: 512,
    status: 202,
    answer: releaseSchema,
    handle: ({ releases }, { caller, name, params, body, query }) =>
      releases.install(caller, name, releaseIn(params), { body, ...query }),
  }),
  route({
    id: 'getRelease',
    method: 'get',
    path: RELEASE_PATH,
    summary: 'Read a release.',
    query: noQuery,
    answer: releaseSchema,
    handle: ({ releases }, { caller, name, params }) =>
      releases.get(caller, name, releaseIn(params)),
  }),
  route({
    id: 'uninstallRelease',
    method: 'delete',
    path: RELEASE_PATH,
    summary: 'Start to uninstall a release. It answers 404 once it is gone.',
    query: noQuery,
    status: 202,
    answer: releaseSchema,
    handle: ({ releases }, { caller, name, params }) =>
      releases.uninstall(caller, name, releaseIn(params)),
  }),
];
