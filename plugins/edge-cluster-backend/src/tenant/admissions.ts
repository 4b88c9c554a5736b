import { z } from 'zod';
import { parseJson } from '../util/json';
import { clipped, listOf, timestamp } from '../util/untrusted';

// A token's admissions are in its own Secret. So one write both checks and spends a use, and no restore or
// revocation can leave a token without them.

/** docs/limits.md states these. */
export const MAX_WAITING = 20;
export const MAX_REJECTED = 100;
const MAX_APPLICANTS = 500;

const applicantSchema = z.object({
  name: clipped(),
  /** Absent for a k3s agent that brought the token to the server itself. */
  fingerprint: clipped(80).optional(),
  address: clipped(45).optional(),
  requestedAt: timestamp,
  /** `Joined` follows `Admitted` once the Node has been seen. */
  state: z.enum(['Waiting', 'Rejected', 'Admitted', 'Joined']),
});

/** A machine that has asked to join, known by its name and key together. */
export type Applicant = z.infer<typeof applicantSchema>;

/** A stored format: later releases must still read it. */
const admissionsSchema = z.object({
  formatVersion: z.literal(1),
  maxUses: z.int().min(0),
  requireApproval: z.boolean(),
  /** With `requireApproval`: how the API server names the credential in the requests that it makes. */
  credentialId: clipped().optional(),
  /** How many refusals are in the cluster's history. */
  refusals: z.int().min(0),
  applicants: listOf(applicantSchema, MAX_APPLICANTS),
});

export type Admissions = z.infer<typeof admissionsSchema>;

export function newAdmissions(
  terms: Pick<Admissions, 'maxUses' | 'requireApproval'>,
): Admissions {
  return { formatVersion: 1, ...terms, refusals: 0, applicants: [] };
}

/** A token whose admissions cannot be read admits nobody. */
export function parseAdmissions(text: string): Admissions {
  return (
    admissionsSchema.safeParse(parseJson(text)).data ??
    newAdmissions({ maxUses: 0, requireApproval: false })
  );
}

export function inState(
  admissions: Admissions | undefined,
  ...states: Array<Applicant['state']>
): Applicant[] {
  return (
    admissions?.applicants.filter(({ state }) => states.includes(state)) ?? []
  );
}

export function usesOf(admissions: Admissions): number {
  return inState(admissions, 'Admitted', 'Joined').length;
}

export function isUsedUp(admissions: Admissions | undefined): boolean {
  return admissions !== undefined && usesOf(admissions) >= admissions.maxUses;
}

/** Whether every machine that the token could admit has joined, so that none needs it any more. */
export function isSpent(admissions: Admissions | undefined): boolean {
  return isUsedUp(admissions) && inState(admissions, 'Admitted').length === 0;
}

export function isSameMachine(
  a: Pick<Applicant, 'name' | 'fingerprint'>,
  b: Pick<Applicant, 'name' | 'fingerprint'>,
): boolean {
  return a.name === b.name && a.fingerprint === b.fingerprint;
}

/** Adds or replaces an applicant. Nobody waits for a token that is used up, and the oldest rejections make room. */
export function withApplicant(
  admissions: Admissions,
  applicant: Applicant,
): Admissions {
  const others = admissions.applicants.filter(
    other => !isSameMachine(other, applicant),
  );
  const all = { ...admissions, applicants: [...others, applicant] };
  return {
    ...all,
    applicants: [
      ...inState(all, 'Admitted', 'Joined'),
      ...inState(all, 'Rejected').slice(-MAX_REJECTED),
      ...(isUsedUp(all) ? [] : inState(all, 'Waiting')),
    ],
  };
}
