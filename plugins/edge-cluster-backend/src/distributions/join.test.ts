import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import {
  createCertificateAuthority,
  issueCertificate,
  type KeyPair,
} from '../pki/certificates';
import { asCloudInit } from './common/cloudInit';
import { asCommand } from './common/joinScript';
import type { Join, JoinInput } from './Distribution';
import { k3sJoin } from './k3s/k3sJoin';
import { kubeadmJoin } from './kubernetes/kubeadmJoin';

// These tests cover what the script gives to each distribution's programs. The integration tests run it against a real API.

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
];

// `curl` gives an installer that prints what it was given, and plays an API that admits every machine.
const STUBS = {
  curl: String.raw`printf '%s\n' "$@" >> "$ROOT/curl-arguments"
case "$*" in
  *signingrequests/*) [ -z "$CUT" ] || { printf '\n192.0.2.9 401'; exit; } ;;
  */nodes/*) [ -z "$OFFLINE" ] || exit 7 ;;
esac
case "$*" in
  *get.k3s.io)
    [ -z "$OFFLINE" ] || { echo 'echo half'; exit 6; }
    printf '%s\n' 'printf "%s\0" "$INSTALL_K3S_VERSION" "$K3S_URL" "$K3S_TOKEN" "$@"' ;;
  *signingrequests/*) printf '{"type":"Approved","message":"The cluster runs %s.","certificate":"Y2VydAo="}\n192.0.2.9 200' "$RUNS" ;;
  */nodes) while [ "$1" != -d ]; do shift; done; printf %s "$2" > "$ROOT/node.json"; printf '{}\n192.0.2.9 201' ;;
  *) printf '{"kubeletVersion":"v1"}\n192.0.2.9 200' ;;
esac`,
  ip: `[ "$5" != 192.0.2.7 ] || echo '3: eth1    inet 192.0.2.7/24 scope global eth1'`,
  kubeadm: `if [ "$1" = version ]; then echo "$INSTALLED"; else printf '%s\\0' "$@"; fi`,
  systemctl: `echo "$*" >> "$ROOT/systemctl-calls"`,
  sync: '',
  uname: 'echo Till-7',
};

let root: string;
let ca: KeyPair;

function write(path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text, { mode: 0o755 });
}

const read = (path: string) => readFileSync(join(root, path), 'utf8');

beforeAll(async () => {
  ca = await createCertificateAuthority('server-ca');
});

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'join-'));
  write('systemctl-calls', '');
  for (const [name, script] of Object.entries(STUBS)) {
    write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
  }
});

afterEach(() => rmSync(root, { recursive: true }));

/** Runs a command with the stubs, and with the machine's folders moved under `root`. */
function sh(command: string, env: Record<string, string> = {}) {
  const moved = command.replace(/(?<!agent)\/(etc|var)\//g, `${root}/$1/`);
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', moved], {
    env: { PATH: `${root}/bin:${process.env.PATH}`, ROOT: root, ...env },
    encoding: 'utf8',
    timeout: 20_000,
  });
  return { status, words: stdout.split('\0').slice(0, -1), stderr };
}

const run = ({ script }: Join, env: Record<string, string> = {}) =>
  sh(asCommand(script), { INSTALLED: 'v1.34.3', ...env });

/** Gives the machine a certificate of the node `till-3`, which the stub's API accepts. */
async function makeJoined(certFile: string, daysLeft = 365): Promise<void> {
  const commonName = 'system:node:till-3';
  const lifeMs = daysLeft * 86_400_000;
  write(certFile, (await issueCertificate({ ca, commonName }, lifeMs)).cert);
}

const restarts = () =>
  read('systemctl-calls')
    .split('\n')
    .filter(call => /^(restart|stop) /.test(call));

function input(version: string, others: Partial<JoinInput>): JoinInput {
  return {
    version,
    endpoint: 'https://192.0.2.1:6443',
    serverCa: ca.cert,
    token: TOKEN,
    requireApproval: false,
    node: {},
    kubeletFlags: {},
    ...others,
  };
}

const EVERY_OPTION = {
  node: {
    nodeName: 'till-1',
    nodeIp: '192.0.2.7',
    labels: { 'example.com/store': '42', spare: '' },
  },
  kubeletFlags: { 'cloud-provider': 'external', 'provider-id': 'aws:///a/i-1' },
};

const k3s = (others: Partial<JoinInput> = {}) =>
  k3sJoin(input('v1.34.10+k3s1', others));
const kubeadm = (others: Partial<JoinInput> = {}) =>
  kubeadmJoin(input('v1.34.3', others));

describe.each([
  ['k3s', k3s, 'var/lib/rancher/k3s/agent/server-ca.crt'],
  ['kubernetes', kubeadm, 'etc/kubernetes/pki/ca.crt'],
])('the join command of %s', (_, joinWith, caFile) => {
  it('is one line, which leaves the token in no argument and no file', () => {
    const issued = joinWith(EVERY_OPTION);
    expect(asCommand(issued.script)).not.toContain('\n');

    const { status, words, stderr } = run(issued);

    expect(status).toBe(0);
    expect(stderr).toContain('has joined as till-1');
    expect([...words, stderr].join()).not.toContain(TOKEN);
    expect(sh(`grep -rlF ${TOKEN} "$ROOT"`).status).toBe(1);
  });

  it("keeps its request's name until that has an answer, or the token is another", () => {
    write('bin/sleep', '#!/bin/sh\n');
    const requestOf = (token: string, env: Record<string, string>) => {
      write('curl-arguments', '');
      run(joinWith({ token }), env);
      return String(/enrol-.*/.exec(read('curl-arguments')));
    };
    const first = requestOf(TOKEN, { CUT: '1' });

    expect(first).toMatch(/^enrol-\w{32}-0$/);
    expect(requestOf(`${TOKEN}0`, { CUT: '1' })).not.toBe(first);
    expect(requestOf(TOKEN, {})).toBe(first);
    rmSync(join(root, 'var/lib/rancher'), { recursive: true, force: true });
    expect(requestOf(TOKEN, { CUT: '1' })).toMatch(/-1$/);
  });

  it('leaves a machine of another cluster alone', async () => {
    write(caFile, (await createCertificateAuthority('server-ca')).cert);

    expect(run(joinWith())).toEqual({
      status: 1,
      words: [],
      stderr: expect.stringContaining('belongs to another cluster'),
    });
    expect(existsSync(join(root, 'curl-arguments'))).toBe(false);
  });
});

describe('k3sJoin', () => {
  const AGENT = 'var/lib/rancher/k3s/agent';
  const ENABLE_RENEWAL = 'enable --now edge-cluster-renew.service';
  const hash = () => createHash('sha256').update(ca.cert).digest('hex');

  it("gives a token that pins the CA's file, unless it needs approval", () => {
    expect(k3s().token).toBe(`K10${hash()}::${TOKEN}`);
    expect(k3s({ requireApproval: true }).token).toBe(TOKEN);
  });

  it("installs the version that the cluster runs by then, with the node's certificate in place", () => {
    expect(run(k3s(), { RUNS: 'v1.35.2+k3s1' }).words).toEqual([
      'v1.35.2+k3s1',
      'https://192.0.2.1:6443',
      `K10${hash()}::enroll.0000000000000000`,
      ...['agent', '--node-name', 'till-7'],
    ]);
    expect(read('var/lib/rancher/k3s/agent/client-kubelet.crt')).toBe('cert\n');
  });

  it.each([
    ['is 91 days old', 274, '', ['restart --no-block k3s-agent'], '86400'],
    ['is 89 days old', 276, '', [], '3600'],
    ['is old, and the server does not answer', 10, '1', [], '3600'],
  ])(
    'installs a service that checks a certificate which %s',
    async (_, daysLeft, OFFLINE, expected, pause) => {
      run(k3s());
      expect(read('systemctl-calls')).toContain(ENABLE_RENEWAL);
      await makeJoined(`${AGENT}/client-kubelet.crt`, daysLeft);
      write(
        `${AGENT}/kubelet.kubeconfig`,
        '    server: https://127.0.0.1:6444\n',
      );
      write('systemctl-calls', '');
      write('bin/sleep', '#!/bin/sh\necho "$1" > "$ROOT/pause"; [ "$1" = 0 ]');
      const unit = read('etc/systemd/system/edge-cluster-renew.service');

      sh(/ExecStart=(.*)/.exec(unit)![1].replace(root, ''), { OFFLINE });

      expect(restarts()).toEqual(expected);
      expect(read('pause')).toBe(`${pause}\n`);
      expect(
        read('curl-arguments').includes(
          'https://127.0.0.1:6444/api/v1/nodes/till-3',
        ),
      ).toBe(daysLeft < 275);
    },
  );

  it('makes an agent follow a name, and not the address that it has saved', () => {
    const { words } = run(k3s({ endpoint: 'https://store.example:7443' }));
    expect(words.slice(6)).toEqual(['--disable-apiserver-lb']);
  });

  it('passes every option to the agent, and to the Node that it makes', () => {
    expect(run(k3s(EVERY_OPTION)).words.slice(4)).toEqual([
      ...['--node-name', 'till-1', '--node-ip', '192.0.2.7'],
      ...['--flannel-iface', 'eth1'],
      ...['--node-label', 'example.com/store=42', '--node-label', 'spare='],
      '--kubelet-arg=cloud-provider=external',
      '--kubelet-arg=provider-id=aws:///a/i-1',
    ]);
    expect(JSON.parse(read('node.json'))).toMatchObject({
      metadata: { name: 'till-1', labels: EVERY_OPTION.node.labels },
      spec: { providerID: 'aws:///a/i-1' },
    });
  });

  describe('on a machine that has joined in another way', () => {
    const ENVIRONMENT = 'etc/systemd/system/k3s-agent.service.env';
    const SAVED = `${AGENT}/etc/k3s-agent-load-balancer.json`;
    const CONFIG = 'etc/rancher/k3s/config.yaml.d/edge-cluster.yaml';
    const exists = (path: string) => existsSync(join(root, path));

    beforeEach(async () => {
      await makeJoined(`${AGENT}/client-kubelet.crt`);
      write(SAVED, '{}');
    });

    it.each(["'", '"', ''])(
      'adds only the renewal if K3S_URL is the address, in the quotes %j',
      quote => {
        write(ENVIRONMENT, `K3S_URL=${quote}https://192.0.2.1:6443${quote}\n`);

        expect(run(k3s())).toMatchObject({ status: 0, words: [] });

        expect(read('systemctl-calls')).toBe(
          `daemon-reload\n${ENABLE_RENEWAL}\n`,
        );
        expect(exists(SAVED)).toBe(true);
      },
    );

    it.each([
      ['https://192.0.2.2:6443', []],
      ['https://store.example:7443', [CONFIG]],
    ])('points the agent at %s, and installs no k3s', (endpoint, files) => {
      write(ENVIRONMENT, "K3S_TOKEN='a'\nK3S_URL='https://192.0.2.1:6443'\n");

      expect(run(k3s({ endpoint }))).toMatchObject({ status: 0, words: [] });

      expect(read(ENVIRONMENT)).toBe(`K3S_TOKEN='a'\nK3S_URL="${endpoint}"\n`);
      expect(restarts()).toEqual(['restart k3s-agent']);
      expect([CONFIG, SAVED].filter(exists)).toEqual(files);
      expect(read('curl-arguments')).not.toMatch(/signingrequests|get.k3s.io/);
    });

    it('says so if the agent has its address from elsewhere', () => {
      expect(run(k3s())).toEqual({
        status: 0,
        words: [],
        stderr: expect.stringContaining('has no K3S_URL'),
      });
      expect(restarts()).toEqual([]);
    });
  });

  it('neither asks to join nor runs anything when the download fails', () => {
    expect(run(k3s(), { OFFLINE: '1' })).toMatchObject({
      status: 2,
      words: [],
    });
    expect(read('curl-arguments')).not.toContain('signingrequests');
  });

  it('fails on a device that lacks the address', () => {
    expect(run(k3s({ node: { nodeIp: '192.0.2.8' } }))).toEqual({
      status: 1,
      words: [],
      stderr: 'Cannot join. No interface has the address 192.0.2.8.\n',
    });
  });

  it.each(AWKWARD)('keeps %j as text', text => {
    const { words } = run(k3s({ node: { labels: { a: text } } }));
    expect(words.slice(6)).toEqual(['--node-label', `a=${text}`]);
  });
});

describe('kubeadmJoin', () => {
  const state = 'var/lib/edge-cluster/join';
  const registration = () =>
    JSON.parse(read(`${state}/kubeadm.json`)).nodeRegistration;

  it("joins with the node's certificate, and passes every option", () => {
    expect(kubeadm().token).toBe(TOKEN);

    expect(run(kubeadm(EVERY_OPTION)).words).toEqual([
      'join',
      '--config',
      'kubeadm.json',
    ]);

    expect(registration()).toEqual({
      name: 'till-1',
      kubeletExtraArgs: [
        { name: 'node-ip', value: '192.0.2.7' },
        { name: 'node-labels', value: 'example.com/store=42,spare=' },
        { name: 'cloud-provider', value: 'external' },
        { name: 'provider-id', value: 'aws:///a/i-1' },
      ],
    });
    expect(JSON.parse(read(`${state}/discovery.json`))).toMatchObject({
      clusters: [{ cluster: { server: 'https://192.0.2.1:6443' } }],
      users: [
        { user: { 'client-certificate': `${root}/${state}/till-1.crt` } },
      ],
    });
  });

  it('points a joined machine at a new address, and does not join it again', async () => {
    await makeJoined('var/lib/kubelet/pki/kubelet-client-current.pem');
    write('etc/kubernetes/kubelet.conf', '  server: https://192.0.2.2:6443\n');

    expect(run(kubeadm())).toMatchObject({ status: 0, words: [] });
    expect(read('etc/kubernetes/kubelet.conf')).toBe(
      '  server: https://192.0.2.1:6443\n',
    );
    expect(restarts()).toEqual(['restart kubelet']);
  });

  it('does not restart a joined kubelet that has the address', async () => {
    await makeJoined('var/lib/kubelet/pki/kubelet-client-current.pem');
    write('etc/kubernetes/kubelet.conf', '  server: https://192.0.2.1:6443\n');

    expect(run(kubeadm()).status).toBe(0);
    expect(restarts()).toEqual([]);
  });

  it.each([
    ['v1.34.0', 'v1.34.3'],
    ['v1.34.12', 'v1.37.0'],
    ['v1.35.0', 'v1.35.1'],
  ])('takes kubeadm %s once the cluster runs %s', (INSTALLED, RUNS) => {
    expect(run(kubeadm(), { INSTALLED, RUNS }).words[0]).toBe('join');
  });

  it.each([
    ['v1.33.4', 'v1.34.3'],
    ['v1.35.0', 'v1.34.3'],
    ['v1.34.3', 'v1.38.0'],
    ['', 'v1.34.3'],
  ])('refuses kubeadm %j once the cluster runs %s', (INSTALLED, RUNS) => {
    expect(run(kubeadm(), { INSTALLED, RUNS })).toEqual({
      status: 1,
      words: [],
      stderr: expect.stringContaining(`Install kubeadm and kubelet ${RUNS}`),
    });
  });

  it.each(AWKWARD)('keeps %j as text', text => {
    run(kubeadm({ node: { labels: { a: text } } }));
    expect(registration().kubeletExtraArgs).toEqual([
      { name: 'node-labels', value: `a=${text}` },
    ]);
  });
});

describe('asCloudInit', () => {
  interface Config {
    write_files: Array<{ path: string; permissions: string; content: string }>;
  }

  it('has the token only in one file, which only root can read', () => {
    const { script } = k3s();
    const text = asCloudInit(script);
    const config: Config = parse(text, { version: '1.1' });

    expect(text).toMatch(/^#cloud-config\n/);
    expect(Object.keys(config)).toEqual(['write_files', 'runcmd']);
    expect(text.split(TOKEN)).toHaveLength(2);
    expect(config.write_files[0]).toMatchObject({
      permissions: '0600',
      content: script,
    });
  });

  it.each([
    ['it has joined', '2 1 1 2 0', ['10', '10', '20', '10']],
    ['it is rejected', '2 3', ['10']],
  ])('tries until %s, and then removes the token', (_, codes, pauses) => {
    const script = `echo >> /etc/tries; exit $(echo ${codes} | cut -d ' ' -f $(wc -l < /etc/tries))`;
    const { write_files: files }: Config = parse(asCloudInit(script));
    write(files[0].path, script.replaceAll('/etc/', `${root}/`));
    write('bin/sleep', `#!/bin/sh\nprintf '%s\\0' "$1"`);

    expect(sh(files[1].content).words).toEqual(pauses);
    expect(existsSync(join(root, files[0].path))).toBe(false);
  });
});
