import { Options } from '../Options.ts';
import { type ServerSettings, serverSettings } from './serverSettings.ts';

function settingsWith(...args: string[]): ServerSettings {
  const valid = [
    '--disable-agent',
    '--token=abc',
    '--datastore-endpoint=https://a:2379,https://b:2379',
    '--kube-apiserver-arg=endpoint-reconciler-type=none',
  ];
  return serverSettings(new Options('server', [...valid, ...args], {}));
}

describe('serverSettings', () => {
  it('derives addresses from the Service range, and the agent token from the token', () => {
    expect(settingsWith('--service-cidr=10.53.0.0/16')).toMatchObject({
      apiServiceIp: '10.53.0.1',
      agentPassword: 'abc',
      datastoreUrls: ['https://a:2379', 'https://b:2379'],
      cluster: { clusterDns: '10.53.0.10', hasPodNetwork: true },
    });
  });

  it.each([
    ['--disable-agent=false', 'disable-agent'],
    ['--cluster-init', 'cluster-init must not be set'],
    ['--token=abcdef.0123456789abcdef', 'bootstrap token'],
    ['--disable=treafik', 'not "treafik"'],
    ['--flannel-backend=ipsec', 'not "ipsec"'],
    ['--tls-san=[fd00::1]', 'neither an address nor a DNS name'],
    ['--cluster-cidr=10.52.0.0', 'is not a range'],
    ['--datastore-endpoint=a:2379', 'https://'],
  ])('refuses %s', (arg, message) =>
    expect(() => settingsWith(arg)).toThrow(message),
  );
});
