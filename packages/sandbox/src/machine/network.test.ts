import { findClash } from './network.ts';

describe('findClash', () => {
  it.each(['10.0.0.0/8', '10.201.5.0/24', '10.203.0.9'])('finds %s', dst =>
    expect(findClash([{ dst, dev: 'tun0' }])).toEqual({ dst, dev: 'tun0' }),
  );

  it("passes over other ranges, default routes and the sandbox's own", () => {
    const others = [
      'default',
      '0.0.0.0/1',
      '10.204.0.0/16',
      '192.168.1.0/24',
    ].map(dst => ({ dst, dev: 'eth0' }));
    expect(
      findClash([
        ...others,
        { dst: '10.200.0.0/16', dev: 'ec-sandbox' },
        { dst: '10.200.4.0/22', dev: 'ec-second' },
      ]),
    ).toBeUndefined();
  });
});
