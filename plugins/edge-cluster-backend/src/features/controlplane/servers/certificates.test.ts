import { createIdentityFiles, readIdentity } from '../../../pki/identity';
import { recordCertificates } from './certificates';
import type { StepContext } from '../../../engine/Step';

const DAY_MS = 86_400_000;

describe('recordCertificates', () => {
  async function recordOnDay(day: number) {
    const now = Date.now() + day * DAY_MS;
    const context: Pick<StepContext, 'found' | 'record' | 'details'> = {
      found: {
        identity: readIdentity(await createIdentityFiles('abc')),
        certificateExpiries: [now + 300 * DAY_MS, now + 100 * DAY_MS],
      },
      record: {},
      details: new Map(),
    };
    return { ...context, renewInMs: recordCertificates(context, now) };
  }

  it('goes by the certificate that expires first', async () => {
    const { renewInMs, details } = await recordOnDay(0);
    expect(renewInMs).toBe(10 * DAY_MS);
    expect([...details]).toEqual([['CaValid', undefined]]);
  });

  it("warns in the CAs' last year", async () => {
    const { details, record } = await recordOnDay(3650 - 364);
    expect(details.get('CaValid')?.message).toContain(
      `stops working at ${record.certificates?.caExpiresAt}`,
    );
  });
});
