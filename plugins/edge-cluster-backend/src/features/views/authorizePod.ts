import { NotFoundError } from '@backstage/errors';
import {
  dnsLabelSchema,
  parseInput,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { Caller } from '../../api/authorization/Caller';
import type { AuthorizedCluster, TenantAccess } from '../../api/TenantAccess';

/** Unlike in DNS, a part of an object's name may be longer than 63 characters. */
export const objectNameSchema = z
  .string()
  .regex(
    /^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/,
    'must be a Kubernetes name, such as web-1',
  );

const podNameSchema = z.object({
  namespace: dnsLabelSchema,
  name: objectNameSchema,
});

export function noSuchPod(
  cluster: string,
  { namespace, name }: PodName,
): NotFoundError {
  return new NotFoundError(
    `The cluster "${cluster}" has no pod named "${name}" in the namespace ${namespace}`,
  );
}

/** Authorizes a caller who may inspect the pod's namespace. */
export async function authorizePod(
  access: Pick<TenantAccess, 'authorize'>,
  caller: Caller,
  cluster: string,
  pod: PodName,
): Promise<AuthorizedCluster> {
  parseInput(podNameSchema, pod, 'pod');
  const authorized = await access.authorize(caller, cluster, 'inspect');
  authorized.rights.assertSees(pod.namespace);
  return authorized;
}
