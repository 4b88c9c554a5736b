import { ENROLMENT } from '../../../distributions/enrolment';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { Kinds, type ResourceType } from '../../../kube/objects';
import { inState } from '../../../tenant/admissions';
import { listDevices } from '../../../tenant/devices';
import {
  type DeviceToken,
  listDeviceTokens,
  storeAdmissions,
} from '../../../tenant/joinTokens';
import type { AdmissionSweep } from './AdmissionSweep';
import { admitByPassword, bindNames } from './admitByPassword';
import { answerCertificateRequests } from './answerCertificateRequests';
import { releaseNames } from './nameReservations';

function awaitsNode({ admissions }: DeviceToken): boolean {
  return inState(admissions, 'Admitted').length > 0;
}

/** Notes which admitted machines have their Node. A token stops working once it has none left to wait for. */
async function noteJoined({ tenant, tokens }: AdmissionSweep): Promise<void> {
  const awaiting = tokens.filter(awaitsNode);
  const devices = awaiting.length > 0 ? await listDevices(tenant) : [];
  for (const held of awaiting) {
    const joined = inState(held.admissions, 'Admitted').filter(({ name }) =>
      devices.some(device => device.name === name),
    );
    if (held.admissions && joined.length > 0) {
      await storeAdmissions(tenant, held, {
        ...held.admissions,
        applicants: held.admissions.applicants.map(applicant =>
          joined.includes(applicant)
            ? { ...applicant, state: 'Joined' }
            : applicant,
        ),
      });
    }
  }
}

async function admit(sweep: AdmissionSweep): Promise<ResourceType[]> {
  const { spec, tokens } = sweep;
  const hasPasswords = ENROLMENT[spec.distribution] === 'nodePassword';
  const watched = hasPasswords ? await admitByPassword(sweep) : [];
  await noteJoined(sweep);
  await answerCertificateRequests(sweep);
  if (hasPasswords) {
    await bindNames(sweep);
  }
  const hasReservations = tokens.length > 0 && (await releaseNames(sweep));
  return [
    ...watched,
    ...(tokens.length > 0 ? [Kinds.CertificateSigningRequest] : []),
    ...(hasReservations || tokens.some(awaitsNode) ? [Kinds.Node] : []),
  ];
}

/** Admits the machines that ask to join. Returns the types to watch for more. */
export async function admitDevices(
  sweep: AdmissionSweep,
): Promise<ResourceType[]> {
  // A request may have approved a device or revoked a token since the tokens were read.
  return (
    (await ignoreStatus([404, 409], admit(sweep))) ??
    admit({ ...sweep, tokens: await readAgain(sweep) })
  );
}

async function readAgain({
  tenant,
  tokens,
}: AdmissionSweep): Promise<DeviceToken[]> {
  return (await listDeviceTokens(tenant)).filter(({ secret }) =>
    tokens.some(held => held.secret.uid === secret.uid),
  );
}
