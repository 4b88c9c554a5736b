import {
  type Applicant,
  isSpent,
  isUsedUp,
  MAX_REJECTED,
  newAdmissions,
  parseAdmissions,
  withApplicant,
} from './admissions';

// Clusters hold this text, so it must never change.
const VERSION_1 = `{"formatVersion":1,"maxUses":2,"requireApproval":true,"credentialId":"JTI=1","refusals":3,"applicants":[
{"name":"a","fingerprint":"sha256:0a","address":"192.168.1.10","requestedAt":"2027-01-04T13:00:00Z","state":"Joined"},
{"name":"b","fingerprint":"sha256:0b","requestedAt":"2027-01-04T13:00:00Z","state":"Rejected"},
{"name":"c","fingerprint":"sha256:0c","requestedAt":"2027-01-04T13:00:00Z","state":"Waiting"}]}`;

const applicant = (name: string, state: Applicant['state']): Applicant => ({
  name,
  fingerprint: `sha256:0${name}`,
  requestedAt: '2027-01-04T13:00:00Z',
  state,
});

describe("a token's admissions", () => {
  it('open whole in format 1', () => {
    expect(parseAdmissions(VERSION_1)).toEqual(JSON.parse(VERSION_1));
  });

  it.each(['', '{}', VERSION_1.replace(':1,', ':2,')])(
    'admit nobody when they cannot be read (%#)',
    text => expect(isUsedUp(parseAdmissions(text))).toBe(true),
  );

  it('keep nobody waiting after the last use, and are spent once that machine has joined', () => {
    const admitted = withApplicant(
      parseAdmissions(VERSION_1),
      applicant('d', 'Admitted'),
    );

    expect(admitted.applicants.map(({ name }) => name)).toEqual([...'adb']);
    expect(isSpent(admitted)).toBe(false);
    expect(isSpent(withApplicant(admitted, applicant('d', 'Joined')))).toBe(
      true,
    );
  });

  it('keep only the latest rejections', () => {
    let admissions = newAdmissions({ maxUses: 1, requireApproval: true });
    for (let index = 0; index <= MAX_REJECTED; index++) {
      admissions = withApplicant(admissions, applicant(`${index}`, 'Rejected'));
    }

    expect(admissions.applicants).toHaveLength(MAX_REJECTED);
    expect(admissions.applicants[0].name).toBe('1');
  });
});
