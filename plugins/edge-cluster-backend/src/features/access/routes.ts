import type { ACCESS_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { CredentialService } from './CredentialService';
import type { KubeconfigService } from './KubeconfigService';

interface Services {
  credentials: CredentialService;
  kubeconfigs: KubeconfigService;
}

export function accessHandlers({
  credentials,
  kubeconfigs,
}: Services): Handlers<typeof ACCESS_ROUTES> {
  return {
    listCredentials: ({ caller, query }) => credentials.list(caller, query),
    revokeCredentials: ({ caller, query }) =>
      credentials.revoke(caller, query.subject),
    createKubeconfig: ({ caller, name, body }) =>
      kubeconfigs.issue(caller, name, body),
    listKubeconfigs: ({ caller, name, query }) =>
      kubeconfigs.list(caller, name, query),
    revokeAllKubeconfigs: ({ caller, name }) =>
      kubeconfigs.revokeAll(caller, name),
    revokeKubeconfig: ({ caller, name, id }) =>
      kubeconfigs.revoke(caller, name, id),
    getOidcKubeconfig: ({ caller, name }) =>
      kubeconfigs.withoutSecret(caller, name),
  };
}
