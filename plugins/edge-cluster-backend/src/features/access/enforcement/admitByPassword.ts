import { nodePassword } from '../../../distributions/k3s/k3sState';
import { applyIfOutdated } from '../../../kube/converge';
import {
  Kinds,
  manifest,
  type Manifest,
  type ResourceType,
} from '../../../kube/objects';
import { podName } from '../../../model/names';
import { isAfter, revocationsOf } from '../../../model/revocations';
import { mostWorkers } from '../../../model/specRules';
import { listDevices } from '../../../tenant/devices';
import type { DeviceToken } from '../../../tenant/joinTokens';
import { readmit } from './retiredDevices';
import type { Sweep } from './Sweep';

const POLICY = { name: 'edge-cluster-node-names' };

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

/** The server gives any token any free name, so a Node's name is checked as it registers. The policy outlasts the tokens, as a certificate does. */
async function bindNames(
  { tenant, spec }: Sweep,
  tokens: DeviceToken[],
): Promise<void> {
  const bound = tokens.flatMap(({ token }) => token.nodeName ?? []);
  if (bound.length < tokens.length) {
    await tenant.delete(Kinds.ValidatingAdmissionPolicyBinding, POLICY);
    return;
  }
  if (
    bound.length === 0 &&
    !(await tenant.get(Kinds.ValidatingAdmissionPolicyBinding, POLICY))
  ) {
    return;
  }
  const workers = Array.from({ length: mostWorkers(spec) }, (_, ordinal) =>
    podName('worker', ordinal),
  );
  const known = (await listDevices(tenant)).map(({ name }) => name);
  for (const object of namePolicy(
    [...new Set([...workers, ...known, ...bound])].sort(),
  )) {
    await applyIfOutdated(tenant, object);
  }
}

/**
 * Guards the names of devices on a server that admits devices itself. A retired device cannot set a password without its Node,
 * so a new password under its name must come from a token. Returns the types to watch for more.
 */
export async function admitByPassword(
  sweep: Sweep,
  tokens: DeviceToken[],
): Promise<ResourceType[]> {
  await bindNames(sweep, tokens);
  const awaited = revocationsOf(sweep.cluster).nodes.filter(
    retired =>
      !retired.readmittedAt &&
      tokens.some(
        ({ token }) =>
          (token.nodeName ?? retired.name) === retired.name &&
          isAfter(retired, token.createdAt),
      ),
  );
  if (awaited.length === 0) {
    return [];
  }
  const secrets = await sweep.tenant.list(Kinds.Secret, {
    namespace: 'kube-system',
  });
  const devices = await listDevices(sweep.tenant);
  for (const retired of awaited) {
    const password = secrets.find(
      ({ metadata }) => metadata.name === nodePassword(retired.name).name,
    );
    const isNew =
      password && isAfter(retired, password.metadata.creationTimestamp);
    if (isNew && !devices.some(({ name }) => name === retired.name)) {
      await readmit(sweep, retired, password.metadata.creationTimestamp);
    }
  }
  return [Kinds.Secret];
}
