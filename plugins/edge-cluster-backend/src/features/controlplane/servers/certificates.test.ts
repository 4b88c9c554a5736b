import { createIdentityFiles, readIdentity } from '../../../pki/identity';
import { describeCertificates } from './certificates';

const DAY_MS = 86_400_000;

describe('describeCertificates', () => {
  async function onDay(day: number) {
    const now = Date.now() + day * DAY_MS;
    const identity = readIdentity(await createIdentityFiles('abc'));
    return describeCertificates(identity, now + 100 * DAY_MS, now);
  }

  it('renews ahead of the first expiry', async () => {
    const { renewInMs, conditions } = await onDay(0);
    expect(renewInMs).toBe(10 * DAY_MS);
    expect(Object.entries(conditions)).toEqual([['CaValid', undefined]]);
  });

  it("warns in the CAs' last year", async () => {
    const { conditions, status } = await onDay(3650 - 364);
    expect(conditions.CaValid?.message).toContain(
      `stops working at ${status.certificates?.caExpiresAt}`,
    );
  });
});
