import { closedRanges } from './closedRanges';

const NOTHING = { serviceRanges: [], podAddresses: [], dialAddresses: [] };
const node = (podCIDRs: string[], ...addresses: string[]) => ({
  spec: { podCIDRs },
  status: { addresses: addresses.map(address => ({ type: '', address })) },
});

describe('closedRanges', () => {
  it("guesses the Services' range from the DNS Service on a host without ServiceCIDRs", () => {
    expect(
      closedRanges([], { ...NOTHING, dnsAddresses: ['10.96.0.10'] }, []),
    ).toEqual(['10.96.0.0/16']);
  });

  it('covers Services, pods, nodes and the API in both families', () => {
    const network = {
      serviceRanges: ['10.96.0.0/12', 'fd00:96::/112'],
      podAddresses: ['10.244.7.9', '172.20.3.4', 'fd00:77:0:5::9'],
      apiEndpoints: ['192.0.2.1', '172.20.0.1'],
      dialAddresses: ['198.51.100.7', '127.0.0.1', '::1'],
    };
    const nodes = [
      node(
        ['10.244.1.0/24', 'fd00:44:0:1::/64'],
        '192.0.2.1',
        '2001:db8::2',
        'a.example',
      ),
    ];

    expect(closedRanges([], network, nodes)).toEqual([
      '10.244.0.0/16',
      '10.96.0.0/12',
      '172.20.0.0/16',
      '192.0.2.1/32',
      '198.51.100.7/32',
      '2001:db8::2/128',
      'fd00:44::/48',
      'fd00:77::/48',
      'fd00:96::/112',
    ]);
  });

  it('stays the same as pods and their ranges come and go', () => {
    const withPods = (podAddresses: string[], ...ranges: string[]) =>
      closedRanges(
        [],
        { ...NOTHING, podAddresses },
        ranges.map(range => node([range])),
      );

    expect(withPods(['10.9.0.1', '10.8.3.3'], '10.8.3.0/24')).toEqual(
      withPods(['10.9.200.1'], '10.8.9.0/24', '10.8.1.0/24'),
    );
  });

  it('makes no guess about what the config covers', () => {
    const network = { ...NOTHING, podAddresses: ['10.8.0.9'] };

    expect(
      closedRanges(['10.8.0.0/22'], network, [
        node(['10.8.1.0/24'], '10.8.3.1'),
      ]),
    ).toEqual([]);
  });
});
