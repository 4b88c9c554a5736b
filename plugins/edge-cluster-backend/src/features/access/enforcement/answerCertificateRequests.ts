import {
  NODE_USER_PREFIX,
  readmittedGroup,
} from '../../../distributions/common/authorization';
import { nodePassword } from '../../../distributions/k3s/k3sState';
import { audited, notifyOwners } from '../../../engine/announce';
import { CONTROLLER_ACTOR, recordChange } from '../../../hosts/changeEvents';
import { Kinds } from '../../../kube/objects';
import { revocationsOf } from '../../../model/revocations';
import {
  inState,
  isSameMachine,
  MAX_WAITING,
  withApplicant,
} from '../../../tenant/admissions';
import {
  type DeviceToken,
  revokeJoinToken,
  storeAdmissions,
} from '../../../tenant/joinTokens';
import { decide, storeCertificate } from '../../../tenant/requestAnswers';
import { isAdmitted, whyRefused } from './admissionRules';
import { type AdmissionSweep, spendUse } from './AdmissionSweep';
import {
  type Application,
  type CertificateRequest,
  readApplication,
} from './certificateRequests';
import { reserveName } from './nameReservations';
import { readmit } from './retiredDevices';
import {
  isStale,
  MAX_REQUESTS_PER_TOKEN,
  surveyRequests,
} from './surveyRequests';

/** docs/limits.md states this. */
const MAX_RECORDED_REFUSALS = 10;
// Each answer changes a request, and that change starts the next sweep.
const MAX_ANSWERS_PER_SWEEP = 50;

/** The backend signs, since the controller manager cannot add the group that a retired device's name needs. */
async function sign(
  { tenant, cluster, spec, ca }: AdmissionSweep,
  request: CertificateRequest,
  { signing, machine: { name } }: Application,
): Promise<void> {
  const retired = revocationsOf(cluster).nodes.find(node => node.name === name);
  if (!request.status.certificate) {
    const pem = await signing.sign(
      ca,
      ['system:nodes', ...(retired ? [readmittedGroup(retired)] : [])],
      NODE_USER_PREFIX + name,
    );
    await storeCertificate(tenant, request, pem);
  }
  // The device installs this version. During an upgrade, it must not be newer than any server.
  const version = cluster.status?.version ?? spec.version;
  await decide(tenant, request, 'Admitted', `The cluster runs ${version}.`);
}

/** A token's holder must not be able to fill the cluster's history. */
async function refuse(
  { tenant, host, cluster }: AdmissionSweep,
  request: CertificateRequest,
  cause: string,
  held?: DeviceToken,
): Promise<void> {
  await decide(tenant, request, 'Refused', `Refused, since ${cause}.`);
  if (held?.admissions) {
    const refusals = held.admissions.refusals + 1;
    if (refusals > MAX_RECORDED_REFUSALS) {
      return;
    }
    await storeAdmissions(tenant, held, { ...held.admissions, refusals });
  }
  await recordChange(host, cluster, CONTROLLER_ACTOR, {
    reason: 'DeviceRefused',
    did: `refused a device, since ${cause}`,
  });
}

/** A machine for which the list has no room keeps asking, and is listed once an owner has decided on another. */
async function listAsWaiting(
  sweep: AdmissionSweep,
  held: DeviceToken,
  { machine }: Application,
): Promise<void> {
  const { tenant, host, cluster } = sweep;
  const waiting = inState(held.admissions, 'Waiting');
  if (
    !held.admissions ||
    waiting.length >= MAX_WAITING ||
    waiting.some(other => isSameMachine(other, machine))
  ) {
    return;
  }
  await storeAdmissions(
    tenant,
    held,
    withApplicant(held.admissions, { ...machine, state: 'Waiting' }),
  );
  await Promise.all([
    recordChange(host, cluster, CONTROLLER_ACTOR, {
      reason: 'DeviceWaiting',
      did: `listed the device ${machine.name} for approval, with the key ${machine.fingerprint}`,
    }),
    notifyOwners(sweep, cluster, {
      title: `A device waits to join ${cluster.metadata.name}`,
      description: `It calls itself ${machine.name}. Approve or reject it on the cluster's Nodes tab.`,
      topic: 'Device enrolment',
      scope: 'enrolment',
      severity: 'normal',
    }),
  ]);
}

/** Returns whether the request has got its answer. */
async function answerToken(
  sweep: AdmissionSweep,
  request: CertificateRequest,
  application: Application,
  held: DeviceToken,
): Promise<boolean> {
  const { tenant, cluster } = sweep;
  const { machine } = application;
  const isKnown = isAdmitted(held, machine);
  const isRejected = inState(held.admissions, 'Rejected').some(
    ({ fingerprint }) => fingerprint === machine.fingerprint,
  );
  if (isRejected && !isKnown) {
    const message = 'An owner of the cluster has rejected this machine.';
    await decide(tenant, request, 'Rejected', message);
    return true;
  }
  const refusal = await whyRefused(sweep, held, machine);
  if (refusal) {
    await refuse(sweep, request, refusal, held);
    return true;
  }
  if (!isKnown && held.admissions?.requireApproval) {
    await listAsWaiting(sweep, held, application);
    return false;
  }
  if (!isKnown) {
    await spendUse(sweep, held, machine);
  }
  await reserveName(sweep, machine);
  const retired = revocationsOf(cluster).nodes.find(
    ({ name, readmittedAt }) => name === machine.name && !readmittedAt,
  );
  if (retired) {
    await readmit(sweep, retired, request.metadata.creationTimestamp);
  }
  // A password that another machine has left under this name would shut this one out.
  await tenant.delete(Kinds.Secret, nodePassword(machine.name));
  await sign(sweep, request, application);
  return true;
}

function revokeForFlood(
  sweep: AdmissionSweep,
  { token: { id } }: DeviceToken,
): Promise<unknown> {
  const did = `revoked the join token ${id}, which has made over ${MAX_REQUESTS_PER_TOKEN} certificate requests`;
  return audited(
    sweep,
    sweep.cluster,
    { eventId: 'revoke-join-token', reason: 'JoinTokenRevoked', did },
    () => revokeJoinToken(sweep.tenant, id),
  );
}

/** The join command numbers a machine's tries. Without the former one, refused machines never add up to a flood. */
async function deleteFormerTry(
  { tenant }: AdmissionSweep,
  { metadata }: CertificateRequest,
  ofSameToken: Set<string> | undefined,
): Promise<void> {
  const [, machine, count] = /^(enrol-\w+)-(\d+)$/.exec(metadata.name) ?? [];
  const name = `${machine}-${Number(count) - 1}`;
  if (machine && ofSameToken?.has(name)) {
    await tenant.delete(Kinds.CertificateSigningRequest, { name });
  }
}

/** Admits devices by their tokens, and renews the certificates of devices that have a retired device's name. */
export async function answerCertificateRequests(
  sweep: AdmissionSweep,
): Promise<void> {
  const { tenant, cluster, tokens } = sweep;
  const { nodes } = revocationsOf(cluster);
  if (tokens.length === 0 && !nodes.some(({ readmittedAt }) => readmittedAt)) {
    return;
  }
  const isRenewal = ({ spec }: CertificateRequest): boolean =>
    nodes.some(
      node =>
        spec.username === NODE_USER_PREFIX + node.name &&
        spec.groups.includes(readmittedGroup(node)),
    );
  const { open, made } = await surveyRequests(tenant, tokens, isRenewal);
  const flooding = tokens.filter(
    held =>
      held.holder && Number(made.get(held)?.size) > MAX_REQUESTS_PER_TOKEN,
  );
  for (const held of flooding) {
    await revokeForFlood(sweep, held);
  }
  if (flooding.length > 0) {
    // Their requests may have crowded out the others.
    const others = tokens.filter(held => !flooding.includes(held));
    await answerCertificateRequests({ ...sweep, tokens: others });
    return;
  }
  let answers = 0;
  for (const { request, held } of open) {
    const application = readApplication(request);
    await deleteFormerTry(sweep, request, held && made.get(held));
    if (isStale({ request, held })) {
      // A machine that has the present token then asks anew.
      const { name } = request.metadata;
      await tenant.delete(Kinds.CertificateSigningRequest, { name });
    } else if (!application) {
      await refuse(sweep, request, 'its request cannot be read', held);
    } else if (held) {
      if (!(await answerToken(sweep, request, application, held))) {
        continue;
      }
    } else if (
      request.spec.username ===
      NODE_USER_PREFIX + application.machine.name
    ) {
      await sign(sweep, request, application);
    } else {
      await refuse(sweep, request, "it asks for another node's name");
    }
    if (++answers === MAX_ANSWERS_PER_SWEEP) {
      return;
    }
  }
}
