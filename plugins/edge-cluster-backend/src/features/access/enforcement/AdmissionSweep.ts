import type { Announcers } from '../../../engine/announce';
import { CONTROLLER_ACTOR, recordChange } from '../../../hosts/changeEvents';
import type { KeyPair } from '../../../pki/certificates';
import { type Applicant, withApplicant } from '../../../tenant/admissions';
import { type DeviceToken, storeAdmissions } from '../../../tenant/joinTokens';
import type { Sweep } from './Sweep';

/** What admitting devices needs. */
export interface AdmissionSweep extends Sweep, Announcers {
  tokens: DeviceToken[];
  /** Signs nodes' certificates. */
  ca: KeyPair;
}

/** Gives a machine one of the token's uses. That is stored before the machine gets anything, so no crash gives it twice. */
export async function spendUse(
  { tenant, host, cluster }: AdmissionSweep,
  held: DeviceToken,
  machine: Omit<Applicant, 'state'>,
): Promise<void> {
  if (held.admissions) {
    await storeAdmissions(
      tenant,
      held,
      withApplicant(held.admissions, { ...machine, state: 'Admitted' }),
    );
    await recordChange(host, cluster, CONTROLLER_ACTOR, {
      reason: 'JoinTokenUsed',
      did: `admitted the device ${machine.name} with the join token ${held.token.id}`,
    });
  }
}
