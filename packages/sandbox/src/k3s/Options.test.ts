import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeJson, writeText } from '../common/files.ts';
import { Options } from './Options.ts';

describe('Options', () => {
  let file: string;
  beforeEach(() => {
    file = join(mkdtempSync(join(tmpdir(), 'k3s-options-')), 'config.yaml');
  });
  afterEach(() => rmSync(join(file, '..'), { recursive: true }));

  it('lets arguments beat the file, and the file beat the environment', () => {
    writeJson(file, {
      'node-name': 'file',
      server: 'https://file',
      'node-label': ['a=1'],
    });
    const options = new Options(
      'agent',
      [
        '--config',
        file,
        '--node-name=argument',
        '--node-label',
        'b=2',
        '--protect-kernel-defaults',
      ],
      { K3S_URL: 'https://environment', K3S_TOKEN: 'environment' },
    );
    expect(options.text('node-name')).toBe('argument');
    expect(options.text('server')).toBe('https://file');
    expect(options.secret('token')).toBe('environment');
    expect(options.list('node-label')).toEqual(['a=1', 'b=2']);
    expect(options.isOn('protect-kernel-defaults')).toBe(true);
  });

  it('replaces a list from a drop-in, unless its key ends in +', () => {
    writeJson(file, { 'tls-san': ['a'], disable: ['traefik'] });
    writeJson(`${file}.d/10.yaml`, { 'tls-san+': 'b,c', disable: ['coredns'] });
    const options = new Options('server', [], { K3S_CONFIG_FILE: file });
    expect(options.items('tls-san')).toEqual(['a', 'b', 'c']);
    expect(options.list('disable')).toEqual(['coredns']);
  });

  it('reads a token from its file', () => {
    const path = writeText(`${file}.token`, 'secret\n');
    writeJson(file, { 'token-file': path });
    expect(new Options('agent', ['--config', file], {}).secret('token')).toBe(
      'secret',
    );
  });

  it.each([
    ['server', { 'cluster-secret': 'x' }, 'has no option "cluster-secret"'],
    ['agent', { 'tls-san': ['a'] }, 'has no option "tls-san"'],
    ['server', { 'disable-agent': 'yes please' }, 'must be of type bool'],
    ['server', { 'https-listen-port': '6443' }, 'must be of type int'],
    ['server', { 'datastore-endpoint': ['a'] }, 'must be of type string'],
    ['server', { disable: [{ name: 'traefik' }] }, 'must be of type list'],
  ] as const)('refuses for a %s: %j', (role, config, message) => {
    writeJson(file, config);
    expect(() => new Options(role, ['--config', file], {})).toThrow(message);
  });

  it('refuses a missing config file, an unknown flag and a flag with no value', () => {
    expect(() => new Options('server', ['--config', file], {})).toThrow(
      'does not exist',
    );
    expect(() => new Options('agent', ['--no-flannel'], {})).toThrow(
      'has no option',
    );
    expect(() => new Options('agent', ['--node-name'], {})).toThrow(
      'needs a value',
    );
  });
});
