import { kubeconfigText } from '../../kube/kubeconfigText';
import type { Files } from '../../kube/secrets';
import { RETIRED_ANNOTATION } from '../../model/names';
import type { RetiredDevice } from '../../model/revocations';
import { hashOf } from '../../util/json';
import { filePath } from './containers';

// Kubernetes cannot revoke a certificate. So retired devices' requests go to a webhook authorizer that
// does not exist, and its failure denies them. The device sees this URL in its error.
const NOWHERE = 'https://127.0.0.1:1/this-device-is-retired';
const KUBECONFIG = 'retired.kubeconfig';
const GROUP_PREFIX = 'edge-cluster:readmitted:';

export const AUTHORIZATION_FILE = 'authorization.json';
export const NODE_USER_PREFIX = 'system:node:';

/** The group in the certificate of a machine that has taken a retired device's name. */
export function readmittedGroup({ id }: RetiredDevice): string {
  return GROUP_PREFIX + id;
}

// A readmitted machine may not renew its own certificate, since the renewal would drop its group.
function isRefused(devices: RetiredDevice[]): string {
  const ids = Object.fromEntries(
    devices.map(({ name, id }) => [NODE_USER_PREFIX + name, id]),
  );
  const json = JSON.stringify(ids);
  return `request.user.startsWith('${NODE_USER_PREFIX}') && [${json}].exists(ids,
    request.user in ids && (!(('${GROUP_PREFIX}' + ids[request.user]) in request.groups) ||
    has(request.resourceAttributes) && request.resourceAttributes.subresource == 'selfnodeclient'))`;
}

/** The API server's authorizers: Node and RBAC, after one that refuses these devices. */
export function authorizationFiles(devices: RetiredDevice[] = []): Files {
  const refusal = {
    type: 'Webhook',
    name: 'retired-devices',
    webhook: {
      timeout: '1s',
      subjectAccessReviewVersion: 'v1',
      matchConditionSubjectAccessReviewVersion: 'v1',
      failurePolicy: 'Deny',
      connectionInfo: {
        type: 'KubeConfigFile',
        kubeConfigFile: filePath(KUBECONFIG),
      },
      matchConditions: [{ expression: isRefused(devices) }],
    },
  };
  return {
    [AUTHORIZATION_FILE]: JSON.stringify({
      apiVersion: 'apiserver.config.k8s.io/v1',
      kind: 'AuthorizationConfiguration',
      authorizers: [
        ...(devices.length > 0 ? [refusal] : []),
        { type: 'Node', name: 'node' },
        { type: 'RBAC', name: 'rbac' },
      ],
    }),
    [KUBECONFIG]: kubeconfigText({
      server: NOWHERE,
      ca: { file: filePath('server-ca.crt') },
      user: { token: 'none' },
    }),
  };
}

/** Marks the servers' pods, since only a restart ends the watches that a device has open. */
export function retiredAnnotation(
  devices: RetiredDevice[] = [],
): Record<string, string> {
  return devices.length > 0
    ? { [RETIRED_ANNOTATION]: hashOf(isRefused(devices)) }
    : {};
}
