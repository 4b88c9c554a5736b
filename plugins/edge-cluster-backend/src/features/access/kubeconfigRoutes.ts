import {
  issuedKubeconfigSchema,
  kubeconfigGrantSchema,
  kubeconfigRequestSchema,
  listQuerySchema,
  oidcKubeconfigSchema,
  pageSchema,
  revocationSchema,
  revokedKubeconfigsSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noQuery, Route, route } from '../../api/routing/Route';

const PATH = '/clusters/:name/kubeconfigs';

export const KUBECONFIG_ROUTES: Route[] = [
  route({
    id: 'createKubeconfig',
    method: 'post',
    path: PATH,
    summary: 'Issue a personal kubeconfig that expires.',
    query: noQuery,
    body: kubeconfigRequestSchema,
    status: 201,
    answer: issuedKubeconfigSchema,
    handle: ({ kubeconfigs }, { caller, name, body }) =>
      kubeconfigs.issue(caller, name, body),
  }),
  route({
    id: 'listKubeconfigs',
    method: 'get',
    path: PATH,
    summary:
      "List the kubeconfigs that work: the caller's own, or all if it may change the cluster.",
    query: listQuerySchema,
    answer: pageSchema(kubeconfigGrantSchema),
    handle: ({ kubeconfigs }, { caller, name, query }) =>
      kubeconfigs.list(caller, name, query),
  }),
  route({
    id: 'revokeAllKubeconfigs',
    method: 'delete',
    path: PATH,
    summary: 'Revoke every kubeconfig of a cluster.',
    query: noQuery,
    answer: revokedKubeconfigsSchema,
    handle: ({ kubeconfigs }, { caller, name }) =>
      kubeconfigs.revokeAll(caller, name),
  }),
  route({
    id: 'revokeKubeconfig',
    method: 'delete',
    path: `${PATH}/:id`,
    summary: 'Revoke a kubeconfig.',
    query: noQuery,
    status: 204,
    answer: revocationSchema,
    handle: ({ kubeconfigs }, { caller, name, params }) =>
      kubeconfigs.revoke(caller, name, params.id),
  }),
  route({
    id: 'getOidcKubeconfig',
    method: 'get',
    path: '/clusters/:name/oidc-kubeconfig',
    summary:
      "A kubeconfig without any secret, which signs in at the profile's OIDC issuer.",
    query: noQuery,
    answer: oidcKubeconfigSchema,
    handle: ({ kubeconfigs }, { caller, name }) =>
      kubeconfigs.withoutSecret(caller, name),
  }),
];
