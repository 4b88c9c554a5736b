import { addressInRange, httpsUrl, rangesOverlap } from './addresses';

describe('addresses', () => {
  it.each([
    ['192.0.2.1', 6443, 'https://192.0.2.1:6443'],
    ['2001:db8::1', 6443, 'https://[2001:db8::1]:6443'],
    ['api.example.com', 443, 'https://api.example.com:443'],
  ])('builds the URL of %s', (host, port, url) => {
    expect(httpsUrl({ host, port })).toBe(url);
  });

  it.each([
    ['10.53.0.0/16', 1, '10.53.0.1'],
    ['192.168.7.224/27', 10, '192.168.7.234'],
  ])('counts from the start of %s', (cidr, offset, address) => {
    expect(addressInRange(cidr, offset)).toBe(address);
  });

  it.each([
    ['10.52.0.0/16', '10.52.0.0/16', true],
    ['10.0.0.0/8', '10.255.255.224/27', true],
    ['10.52.0.0/15', '10.53.0.0/16', true],
    ['10.52.0.0/16', '10.53.0.0/16', false],
    ['10.0.0.0/27', '10.0.0.32/27', false],
    ['10.0.0.0/8', '::/0', false],
  ])('finds an overlap of %s and %s to be %s', (a, b, overlap) => {
    expect([rangesOverlap(a, b), rangesOverlap(b, a)]).toEqual([
      overlap,
      overlap,
    ]);
  });
});
