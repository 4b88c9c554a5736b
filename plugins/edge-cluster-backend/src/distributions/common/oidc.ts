import { parseEntityRef } from '@backstage/catalog-model';
import {
  AccessEntry,
  ClusterSpec,
  normalizeOwner,
  Role,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { RbacV1Subject } from '@kubernetes/client-node';
import type { OidcConfig } from '../../config/oidcSchema';
import { kubeconfigText } from '../../kube/kubeconfigText';
import { Manifest, ManifestMetadata } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import { API_GROUP } from '../../model/EdgeCluster';
import { OIDC_BINDING_PREFIX } from '../../model/names';
import { hashOf } from '../../util/json';
import type { ClusterPlan } from '../Distribution';

/** Prefixes every name from the issuer, which therefore cannot claim a `system:` user or group. */
const PREFIX = 'oidc:';

/** Marks the bindings from {@link oidcBindings}. Its value is the role. */
export const OIDC_BINDING_LABEL = `${API_GROUP}/oidc-role`;

const REF_ANNOTATION = `${API_GROUP}/oidc-subject`;

const CLUSTER_ROLES: Record<Role, string> = {
  admin: 'cluster-admin',
  edit: 'edit',
  view: 'view',
};

/** An entry for `jwt` in an API server's AuthenticationConfiguration. */
export function jwtAuthenticator(oidc: OidcConfig): object {
  return {
    issuer: {
      url: oidc.issuerUrl,
      audiences: [oidc.clientId],
      certificateAuthority:
        oidc.caData && Buffer.from(oidc.caData, 'base64').toString(),
    },
    claimMappings: {
      username: { claim: oidc.usernameClaim, prefix: PREFIX },
      groups: { claim: oidc.groupsClaim, prefix: PREFIX },
    },
  };
}

/** A kubeconfig that holds no secret: kubelogin signs its user in. Undefined if the profile has no issuer. */
export function oidcKubeconfig(
  plan: ClusterPlan,
  target: { endpoint: string; serverCa: string },
): string | undefined {
  const { oidc } = plan.profile;
  if (!oidc) {
    return undefined;
  }
  const args = [
    'oidc-login',
    'get-token',
    `--oidc-issuer-url=${oidc.issuerUrl}`,
    `--oidc-client-id=${oidc.clientId}`,
    ...oidc.extraScopes.map(scope => `--oidc-extra-scope=${scope}`),
    ...(oidc.caData ? [`--certificate-authority-data=${oidc.caData}`] : []),
  ];
  // Unique, so that files can be merged.
  const clusterName = `${plan.name}-${plan.id}`;
  return kubeconfigText({
    server: target.endpoint,
    ca: { pem: target.serverCa },
    user: {
      exec: {
        apiVersion: 'client.authentication.k8s.io/v1',
        command: 'kubectl',
        args,
        interactiveMode: 'IfAvailable',
      },
    },
    clusterName,
    contextName: `${clusterName}-oidc`,
  });
}

/** The RBAC subject of this user, or of this group's members, after an OIDC sign-in. */
function subjectOf(oidc: OidcConfig, owner: string): RbacV1Subject {
  const ref = normalizeOwner(owner) ?? owner;
  const { kind, namespace, name } = parseEntityRef(ref);
  const isUser = kind === 'user';
  // No name has a slash, so namesakes in two catalog namespaces stay apart.
  const fullName = namespace === 'default' ? name : `${namespace}/${name}`;
  const format = isUser ? oidc.usernameFormat : oidc.groupFormat;
  const value =
    oidc.claimValues.find(entry => entry.ref === ref)?.value ??
    format.replaceAll('{name}', fullName);
  return { kind: isUser ? 'User' : 'Group', name: PREFIX + value };
}

function entriesOf({ owner, access = [] }: ClusterSpec): AccessEntry[] {
  return [{ subject: owner, role: 'admin' }, ...access];
}

/** Whether the spec still grants one of {@link oidcBindings}. It needs no profile, which may be missing. */
export function isStillGranted(
  { labels, annotations, namespace }: ManifestMetadata,
  spec: ClusterSpec,
): boolean {
  return entriesOf(spec).some(
    ({ subject, role, namespaces }) =>
      subject === annotations?.[REF_ANNOTATION] &&
      role === labels?.[OIDC_BINDING_LABEL] &&
      (!namespaces || namespaces.some(name => name === namespace)),
  );
}

/** The bindings of the owner and the `access` list. Each is named by its content, so none is ever updated. */
export function oidcBindings({
  spec,
  profile,
  isUnclaimed,
}: ClusterPlan): Manifest[] {
  const { oidc } = profile;
  if (!oidc?.bindRoles || isUnclaimed) {
    return [];
  }
  return entriesOf(spec).flatMap(
    ({ subject: ref, role, namespaces = [undefined] }) => {
      const subject = subjectOf(oidc, ref);
      const name = `${OIDC_BINDING_PREFIX}${role}-${hashOf(subject)}`;
      const labels = { [OIDC_BINDING_LABEL]: role };
      const annotations = { [REF_ANNOTATION]: ref };
      return namespaces.map(namespace =>
        clusterRoleBinding(
          { name, namespace, labels, annotations },
          CLUSTER_ROLES[role],
          subject,
        ),
      );
    },
  );
}
