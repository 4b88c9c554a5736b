import { nodeNameSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds } from '../../../kube/objects';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { ordinalOf } from '../../../model/names';
import { isAfter, revocationsOf } from '../../../model/revocations';
import {
  type Applicant,
  inState,
  isSameMachine,
  isUsedUp,
} from '../../../tenant/admissions';
import type { DeviceToken } from '../../../tenant/joinTokens';
import { isReservedByAnother } from './nameReservations';

export interface AdmissionFacts {
  tenant: KubeClient;
  cluster: EdgeCluster;
  tokens: DeviceToken[];
}

type Machine = Pick<Applicant, 'name' | 'fingerprint'>;

/** Whether the machine already has one of the token's uses. */
export function isAdmitted(
  { admissions }: DeviceToken,
  machine: Machine,
): boolean {
  return inState(admissions, 'Admitted', 'Joined').some(other =>
    isSameMachine(other, machine),
  );
}

/** Why this token cannot admit this machine now. It completes "refused a device, since …". */
export async function whyRefused(
  { tenant, cluster, tokens }: AdmissionFacts,
  held: DeviceToken,
  machine: Machine,
): Promise<string | undefined> {
  const { token, admissions } = held;
  const { name } = machine;
  const isRetiredSince = (other: DeviceToken): boolean =>
    revocationsOf(cluster).nodes.some(
      node => node.name === name && !isAfter(node, other.token.createdAt),
    );
  if (
    !nodeNameSchema.safeParse(name).success ||
    ordinalOf('worker', name) >= 0
  ) {
    return "it asks for a name that is no device's";
  }
  if ((token.nodeName ?? name) !== name) {
    return `it asks for the name ${name}, and the join token ${token.id} admits only ${token.nodeName}`;
  }
  if (isRetiredSince(held)) {
    return `the name ${name} was retired after the join token ${token.id} was issued`;
  }
  if (isUsedUp(admissions) && !isAdmitted(held, machine)) {
    return `the join token ${token.id} is used up`;
  }
  if (await tenant.get(Kinds.Node, { name })) {
    return `the cluster has a node named ${name}. Retire that one first`;
  }
  if (await isReservedByAnother({ tenant, cluster }, machine)) {
    return `another machine has a certificate as ${name}. If that one will not join, retire that name with force=true, and issue a new token`;
  }
  const rival = tokens.find(
    other =>
      inState(other.admissions, 'Admitted').some(
        applicant =>
          applicant.name === name && !isSameMachine(applicant, machine),
      ) && !isRetiredSince(other),
  );
  return (
    rival &&
    `the join token ${rival.token.id} has admitted another machine as ${name}. If that one will not join, revoke that token`
  );
}
