import {
  credentialPageSchema,
  credentialQuerySchema,
  revocationSchema,
  revokedCredentialsSchema,
  subjectQuerySchema,
} from '../schemas/credentials';
import {
  issuedKubeconfigSchema,
  kubeconfigGrantSchema,
  kubeconfigRequestSchema,
  oidcKubeconfigSchema,
  revokedKubeconfigsSchema,
} from '../schemas/kubeconfig';
import { listQuerySchema, pageSchema } from '../schemas/list';
import { LONG_TIMEOUT_MS, type Routes } from './Route';

/** @internal */
export const ACCESS_ROUTES = {
  listCredentials: {
    method: 'get',
    path: '/credentials',
    summary:
      "List one user's or service's kubeconfigs and join tokens in all clusters. For admins.",
    query: credentialQuerySchema,
    answer: credentialPageSchema,
    timeoutMs: LONG_TIMEOUT_MS,
  },
  revokeCredentials: {
    method: 'delete',
    path: '/credentials',
    summary:
      "Revoke one user's or service's kubeconfigs and join tokens in all clusters. For admins.",
    query: subjectQuerySchema,
    answer: revokedCredentialsSchema,
    toQuery: (subject: string) => ({ subject }),
    timeoutMs: LONG_TIMEOUT_MS,
  },
  createKubeconfig: {
    method: 'post',
    path: '/clusters/:name/kubeconfigs',
    summary: 'Issue a personal kubeconfig that expires.',
    body: kubeconfigRequestSchema,
    status: 201,
    answer: issuedKubeconfigSchema,
  },
  listKubeconfigs: {
    method: 'get',
    path: '/clusters/:name/kubeconfigs',
    summary:
      "List the kubeconfigs that work: the caller's own, or all if it may change the cluster.",
    query: listQuerySchema,
    answer: pageSchema(kubeconfigGrantSchema),
  },
  revokeAllKubeconfigs: {
    method: 'delete',
    path: '/clusters/:name/kubeconfigs',
    summary: 'Revoke every kubeconfig of a cluster.',
    answer: revokedKubeconfigsSchema,
  },
  revokeKubeconfig: {
    method: 'delete',
    path: '/clusters/:name/kubeconfigs/:id',
    summary: 'Revoke a kubeconfig.',
    status: 204,
    answer: revocationSchema,
  },
  getOidcKubeconfig: {
    method: 'get',
    path: '/clusters/:name/oidc-kubeconfig',
    summary:
      "A kubeconfig without any secret, which signs in at the profile's OIDC issuer.",
    answer: oidcKubeconfigSchema,
  },
} as const satisfies Routes;
