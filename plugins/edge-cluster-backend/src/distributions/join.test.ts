import { spawnSync } from 'node:child_process';
import { createHash, createPublicKey } from 'node:crypto';
import {
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createIdentityFiles, Identity, readIdentity } from '../pki/identity';
import type { JoinInput } from './Distribution';
import { k3sJoin } from './k3s/k3sJoin';
import { kubeadmJoin } from './kubernetes/kubeadmJoin';

const TOKEN = 'abcdef.0123456789abcdef';
const AWKWARD = [
  'two words',
  "it's",
  '$(echo a)',
  '`echo a`',
  '"; echo a; "',
  "'; echo a; '",
  '$PATH',
  '*',
  'a\\nb %s',
  'a\nb',
];

// Each prints what it was given, a word at a time. `curl` gives an installer that does so.
const STUBS = {
  // `sudo` notes its command, and does not run it.
  id: 'echo 1000',
  sudo: `printf '%s' "$3" > as-root`,
  curl: `[ -z "$OFFLINE" ] || { echo 'echo half'; exit 6; }
printf '%s\\n' "$*" >&2
printf '%s\\n' 'printf "%s\\0" "$INSTALL_K3S_VERSION" "$K3S_URL" "$K3S_TOKEN" "$@"'`,
  ip: `[ "$5" != 192.0.2.7 ] || echo '3: eth1    inet 192.0.2.7/24 scope global eth1'`,
  kubeadm: `if [ "$*" = 'version -o short' ]; then echo "$INSTALLED"; exit; fi
printf '%s\\0' "$@"
if [ "$2" = --config ]; then cat; printf '\\0'; fi`,
};

let stubs: string;
let identity: Identity;

beforeAll(async () => {
  identity = readIdentity(await createIdentityFiles('abc123'));
  stubs = mkdtempSync(join(tmpdir(), 'join-'));
  for (const [name, script] of Object.entries(STUBS)) {
    writeFileSync(join(stubs, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  for (const name of ['sh', 'grep', 'cat', 'awk']) {
    const { stdout } = spawnSync('/bin/sh', ['-c', `command -v ${name}`], {
      encoding: 'utf8',
    });
    symlinkSync(stdout.trim(), join(stubs, name));
  }
});

afterAll(() => rmSync(stubs, { recursive: true }));

/** Runs a command where only the stubs are on the path. */
function run(command: string, installed = 'v1.34.3') {
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], {
    cwd: stubs,
    env: { PATH: stubs, INSTALLED: installed },
    encoding: 'utf8',
  });
  return { status, words: stdout.split('\0').slice(0, -1), stderr };
}

function input(version: string, others: Partial<JoinInput>): JoinInput {
  const [id, secret] = TOKEN.split('.');
  return {
    version,
    endpoint: 'https://192.0.2.1:6443',
    serverCa: identity.serverCa.cert,
    token: { id, secret, expiresAt: new Date(0) },
    node: {},
    kubeletFlags: {},
    ...others,
  };
}

const sha256 = (bytes: Buffer) =>
  createHash('sha256').update(bytes).digest('hex');

const EVERY_OPTION = {
  node: {
    nodeName: 'till-1',
    nodeIp: '192.0.2.7',
    labels: { 'example.com/store': '42', spare: '' },
  },
  kubeletFlags: { 'cloud-provider': 'external', 'provider-id': 'aws:///a/i-1' },
};

describe('k3sJoin', () => {
  const joinWith = (others: Partial<JoinInput> = {}) =>
    k3sJoin(input('v1.34.10+k3s1', others));

  it("has k3s's installer start an agent of this version, pinned to the CA's file", () => {
    const { token, command } = joinWith();
    expect(token).toBe(
      `K10${sha256(Buffer.from(identity.serverCa.cert))}::${TOKEN}`,
    );
    expect(run(command)).toEqual({
      status: 0,
      words: ['v1.34.10+k3s1', 'https://192.0.2.1:6443', token, 'agent'],
      stderr: expect.stringMatching(/ https:\/\/get\.k3s\.io\n$/),
    });
  });

  it('has systemd restart the agent well within the year of its certificates', () => {
    run(joinWith().command);
    const root = mkdtempSync(join(stubs, 'root-'));
    const script = readFileSync(join(stubs, 'as-root'), 'utf8');

    spawnSync('/bin/sh', ['-c', script.replaceAll('/etc/', `${root}/`)]);

    expect(
      readFileSync(
        join(root, 'systemd/system/k3s-agent.service.d/renew.conf'),
        'utf8',
      ),
    ).toBe('[Service]\nRuntimeMaxSec=90d\n');
  });

  it('makes an agent follow a name, and not the address that it has saved', () => {
    const { command } = joinWith({ endpoint: 'https://store.example:7443' });
    expect(run(command).words.slice(4)).toEqual(['--disable-apiserver-lb']);
  });

  it('passes every option, on one line', () => {
    const { command } = joinWith(EVERY_OPTION);
    expect(command).not.toContain('\n');
    expect(run(command).words.slice(4)).toEqual([
      ...['--node-name', 'till-1', '--node-ip', '192.0.2.7'],
      ...['--node-label', 'example.com/store=42', '--node-label', 'spare='],
      '--kubelet-arg=cloud-provider=external',
      '--kubelet-arg=provider-id=aws:///a/i-1',
      ...['--flannel-iface', 'eth1'],
    ]);
  });

  it('fails, and runs nothing, when the download fails', () => {
    expect(run(`export OFFLINE=1; ${joinWith().command}`)).toMatchObject({
      status: 6,
      words: [],
    });
  });

  it('fails on a device that lacks the address', () => {
    expect(run(joinWith({ node: { nodeIp: '192.0.2.8' } }).command)).toEqual({
      status: 1,
      words: [],
      stderr: 'No interface has the address 192.0.2.8.\n',
    });
  });

  it.each(AWKWARD)('keeps %j as text', text => {
    const endpoint = 'https://[2001:db8::1]:6443';
    const { token, command } = joinWith({
      endpoint,
      node: { nodeName: text, labels: { a: text } },
    });
    expect(run(command).words.slice(1)).toEqual([
      endpoint,
      token,
      'agent',
      '--node-name',
      text,
      '--node-label',
      `a=${text}`,
    ]);
  });
});

describe('kubeadmJoin', () => {
  const joinWith = (others: Partial<JoinInput> = {}) =>
    kubeadmJoin(input('v1.34.3', others));
  // From the private key, where the command goes by the certificate.
  const caHash = () =>
    `sha256:${sha256(
      createPublicKey(identity.serverCa.key).export({
        type: 'spki',
        format: 'der',
      }),
    )}`;

  it("joins with the token, pinned to the CA's public key", () => {
    const { token, command } = joinWith();
    expect(token).toBe(TOKEN);
    expect(run(command)).toEqual({
      status: 0,
      words: [
        'join',
        '192.0.2.1:6443',
        '--token',
        TOKEN,
        '--discovery-token-ca-cert-hash',
        caHash(),
      ],
      stderr: '',
    });
  });

  it('passes kubelet flags in a config and nothing beside it, on one line', () => {
    const { command } = joinWith(EVERY_OPTION);
    const { words } = run(command);
    expect(command).not.toContain('\n');
    expect(words.slice(0, -1)).toEqual(['join', '--config', '/dev/stdin']);
    expect(JSON.parse(words[3])).toEqual({
      apiVersion: 'kubeadm.k8s.io/v1beta4',
      kind: 'JoinConfiguration',
      discovery: {
        bootstrapToken: {
          apiServerEndpoint: '192.0.2.1:6443',
          token: TOKEN,
          caCertHashes: [caHash()],
        },
      },
      nodeRegistration: {
        name: 'till-1',
        kubeletExtraArgs: [
          { name: 'node-ip', value: '192.0.2.7' },
          { name: 'node-labels', value: 'example.com/store=42,spare=' },
          { name: 'cloud-provider', value: 'external' },
          { name: 'provider-id', value: 'aws:///a/i-1' },
        ],
      },
    });
  });

  it.each(['v1.34.0', 'v1.34.12'])('takes kubeadm %s', installed => {
    expect(run(joinWith().command, installed).words[0]).toBe('join');
  });

  it.each(['v1.33.4', 'v1.35.0', 'v1.3.4', 'v1.340.0', ''])(
    'does not join with kubeadm %j',
    installed => {
      for (const options of [{}, EVERY_OPTION]) {
        expect(run(joinWith(options).command, installed)).toEqual({
          status: 1,
          words: [],
          stderr: 'Install kubeadm and kubelet v1.34.3 first.\n',
        });
      }
    },
  );

  it.each(AWKWARD)('keeps %j as text', text => {
    const named = run(joinWith({ node: { nodeName: text } }).command);
    const labelled = run(joinWith({ node: { labels: { a: text } } }).command);
    expect(named.words.slice(6)).toEqual(['--node-name', text]);
    expect(JSON.parse(labelled.words[3]).nodeRegistration).toEqual({
      kubeletExtraArgs: [{ name: 'node-labels', value: `a=${text}` }],
    });
  });
});
