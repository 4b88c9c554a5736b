import { NODE_PASSWORD_SUFFIX } from '../../../distributions/k3s/k3sState';
import { applyIfOutdated } from '../../../kube/converge';
import type { KubeClient } from '../../../kube/KubeClient';
import {
  Kinds,
  type KubeObject,
  type Stored,
  manifest,
  type Manifest,
  type ResourceType,
} from '../../../kube/objects';
import { podName } from '../../../model/names';
import { isAfter, revocationsOf } from '../../../model/revocations';
import { mostWorkers } from '../../../model/specRules';
import {
  inState,
  isSameMachine,
  isSpent,
  isUsedUp,
} from '../../../tenant/admissions';
import { listDevices } from '../../../tenant/devices';
import type { DeviceToken } from '../../../tenant/joinTokens';
import { whyRefused } from './admissionRules';
import { type AdmissionSweep, spendUse } from './AdmissionSweep';
import { reserveName } from './nameReservations';
import { readmit } from './retiredDevices';

const POLICY = { name: 'edge-cluster-node-names' };
// Each admission leads to a Node, and so to another sweep.
const MAX_CALLERS = 100;

function namePolicy(names: string[]): Manifest[] {
  const spec = {
    matchConstraints: {
      resourceRules: [
        {
          apiGroups: [''],
          apiVersions: ['v1'],
          operations: ['CREATE'],
          resources: ['nodes'],
        },
      ],
    },
    matchConditions: [
      {
        name: 'kubelet',
        expression: "'system:nodes' in request.userInfo.groups",
      },
    ],
    validations: [
      {
        expression: `object.metadata.name in ${JSON.stringify(names)}`,
        reason: 'Forbidden',
        message: 'No join token admits a device of this name',
      },
    ],
  };
  return [
    manifest(Kinds.ValidatingAdmissionPolicy, POLICY, { spec }),
    manifest(Kinds.ValidatingAdmissionPolicyBinding, POLICY, {
      spec: { policyName: POLICY.name, validationActions: ['Deny'] },
    }),
  ];
}

/** Whether the server would give this token a certificate, and the token may still admit a machine. */
function isOpen({ admissions }: DeviceToken): boolean {
  return !admissions?.requireApproval && !isUsedUp(admissions);
}

/** The server gives any token any free name, so a Node's name is checked as it registers. The policy outlasts the tokens, as a certificate does. */
export async function bindNames({
  tenant,
  spec,
  tokens,
}: AdmissionSweep): Promise<void> {
  if (tokens.some(({ token, admissions }) => !admissions && !token.nodeName)) {
    await tenant.delete(Kinds.ValidatingAdmissionPolicyBinding, POLICY);
    return;
  }
  if (
    tokens.length === 0 &&
    !(await tenant.get(Kinds.ValidatingAdmissionPolicyBinding, POLICY))
  ) {
    return;
  }
  const names = [
    ...Array.from({ length: mostWorkers(spec) }, (_, ordinal) =>
      podName('worker', ordinal),
    ),
    ...(await listDevices(tenant)).map(({ name }) => name),
    ...tokens.flatMap(({ token, admissions }) =>
      admissions
        ? inState(admissions, 'Admitted').map(({ name }) => name)
        : token.nodeName ?? [],
    ),
  ];
  for (const object of namePolicy([...new Set(names)].sort())) {
    await applyIfOutdated(tenant, object);
  }
}

/** The machines that have set a password and have never had a Node, oldest first. */
async function listCallers(
  tenant: KubeClient,
): Promise<Array<{ name: string; requestedAt: string }>> {
  const secrets = await tenant.list<Stored<KubeObject>>(Kinds.Secret, {
    namespace: 'kube-system',
  });
  const nodes = new Set((await listDevices(tenant)).map(({ name }) => name));
  return secrets
    .filter(
      ({ metadata }) =>
        metadata.name.endsWith(NODE_PASSWORD_SUFFIX) &&
        !metadata.ownerReferences?.length,
    )
    .map(({ metadata }) => ({
      name: metadata.name.slice(0, -NODE_PASSWORD_SUFFIX.length),
      requestedAt: metadata.creationTimestamp,
    }))
    .filter(({ name }) => !nodes.has(name))
    .sort((a, b) => a.requestedAt.localeCompare(b.requestedAt))
    .slice(0, MAX_CALLERS);
}

/**
 * Admits the agents that bring a token to the server itself, without the join command. Such an agent shows by its new
 * password, since a retired device cannot set one. The server does not say which token it had, so the use is charged
 * to a token for that name, or else to the oldest that could admit it. Returns the types to watch for more.
 */
export async function admitByPassword(
  sweep: AdmissionSweep,
): Promise<ResourceType[]> {
  const { tenant, cluster, tokens } = sweep;
  if (
    tokens.every(
      ({ admissions }) => admissions?.requireApproval || isSpent(admissions),
    )
  ) {
    return [];
  }
  const ordered = tokens.toSorted(
    ({ token: a }, { token: b }) =>
      Number(!a.nodeName) - Number(!b.nodeName) ||
      a.createdAt.localeCompare(b.createdAt),
  );
  for (const machine of await listCallers(tenant)) {
    const { name, requestedAt } = machine;
    const retired = revocationsOf(cluster).nodes.find(
      node => node.name === name && !node.readmittedAt,
    );
    if (retired && !isAfter(retired, requestedAt)) {
      continue;
    }
    let payer = tokens.find(({ admissions }) =>
      inState(admissions, 'Admitted').some(
        other =>
          isSameMachine(other, machine) && other.requestedAt === requestedAt,
      ),
    );
    for (const held of ordered.filter(isOpen)) {
      if (
        !payer &&
        held.token.createdAt <= requestedAt &&
        !(await whyRefused(sweep, held, machine))
      ) {
        payer = held;
        await reserveName(sweep, machine);
        await spendUse(sweep, held, machine);
      }
    }
    if (payer && retired) {
      await readmit(sweep, retired, requestedAt);
    }
  }
  return [Kinds.Secret];
}
