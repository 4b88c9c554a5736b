/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
// The real script, under sh, against a real API server. Its device is a folder, whose kubelet and systemctl are small scripts.
import { type ChildProcess, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { readKubeconfig } from '@edge-cluster/sandbox';
import { upgradeScript } from '../../../../plugins/edge-cluster-backend/src/features/nodes/upgrades/upgradeScript';
import { hostTransport } from '../../../../plugins/edge-cluster-backend/src/kube/hostTransport';
import { eventually, tempPath } from '../harness';
import {
  createCertificateAuthority,
  issueCertificate,
  KubeClient,
} from '../support/backendInternals';
import { bareHost } from './support/describeStack';
import { PlayedDevices } from './support/PlayedDevices';

const [OLD, NEW] = ['v1.33.4', 'v1.34.3'];
const ORDER = 'order-1';
const TOKEN = 'abcdef.0123456789abcdef';

const transport = hostTransport({ kubeconfig: bareHost.kubeconfig });
const nodes = new PlayedDevices(new KubeClient(transport));
const served = new Map<string, string>();
const servers: Server[] = [];
const scripts: ChildProcess[] = [];
const mirrors = { http: '', https: '', ca: '' };

const sha256 = (text: string) =>
  createHash('sha256').update(text).digest('hex');

/** When it is started, it reports its version and then does `then`. */
const kubeletOf = (version: string, then = 'true') => `#!/bin/sh
[ "$1" != --version ] || exec echo Kubernetes ${version}
cd "$(dirname "$0")/.."
curl -s --noproxy '*' -o /dev/null --cacert ca --cert cert --key key -X PATCH -H 'Content-Type: application/merge-patch+json' \\
  -d '{"status":{"nodeInfo":{"kubeletVersion":"${version}"}}}' "$(cat status-url)"
${then}
`;

const SYSTEMCTL = `#!/bin/sh
cd "$(dirname "$0")/.."
case $1 in
  restart) rm -f active && bin/kubelet 2>>journal && touch active ;;
  is-active) [ -e active ] ;;
  disable) touch disabled ;;
esac
`;

interface Release {
  kubelet?: string;
  digest?: string;
  url?: string;
  configure?: string;
}

class FolderDevice {
  readonly name = `till-${randomBytes(3).toString('hex')}`;
  readonly root = tempPath('device');
  script?: ChildProcess;

  read(file: string): string {
    return readFileSync(join(this.root, file), 'utf8');
  }

  write(file: string, text: string): string {
    const path = join(this.root, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
    return path;
  }

  async order({ kubelet = kubeletOf(NEW), ...release }: Release = {}) {
    const {
      server,
      ca = '',
      cert = '',
      key = '',
    } = readKubeconfig(bareHost.kubeconfig);
    await nodes.join(this.name, OLD);
    await this.annotate('order', ORDER);
    served.set(`/${this.name}/kubelet`, kubelet);
    this.write('status-url', `${server}/api/v1/nodes/${this.name}/status`);
    this.write('bin/kubelet', kubeletOf(OLD));
    this.write('bin/systemctl', SYSTEMCTL);
    this.write('bin/journalctl', `#!/bin/sh\ncat ${this.root}/journal`);
    this.write('bin/restorecon', '#!/bin/sh');
    const config = this.write('etc/config', 'old');
    const { configure = `printf new >${config}` } = release;
    const script = upgradeScript({
      order: ORDER,
      node: this.name,
      from: OLD,
      to: NEW,
      software: {
        service: 'kubelet',
        credentials: {
          kubeconfig: this.write('kubeconfig', `    server: ${server}\n`),
          ca: this.write('ca', ca),
          cert: this.write('cert', cert),
          key: this.write('key', key),
        },
        configure: this.write('bin/configure', `#!/bin/sh\n${configure}`),
        configFiles: [config, `${config}-absent`],
      },
      downloads: [
        {
          name: 'kubelet',
          url: release.url ?? `${mirrors.http}/${this.name}/kubelet`,
          digest: release.digest ?? sha256(kubelet),
          versionArgument: '--version',
        },
      ],
      readySeconds: 6,
      steadySeconds: 3,
    });
    this.write('work/upgrade.sh', script);
    this.boot();
  }

  boot(): void {
    const env = {
      PATH: `${this.root}/bin:/usr/bin:/bin`,
      CURL_CA_BUNDLE: this.write('mirror-ca', mirrors.ca),
    };
    this.script = spawn('sh', [`${this.root}/work/upgrade.sh`], {
      env,
      stdio: 'ignore',
    });
    scripts.push(this.script);
  }

  async cutPower(): Promise<void> {
    this.script?.kill('SIGKILL');
    await once(this.script as ChildProcess, 'exit');
  }

  annotate(what: 'order' | 'install', value: string | null): Promise<void> {
    const annotations = { [`edgecluster.dev/upgrade-${what}`]: value };
    return nodes.patch(this.name, { metadata: { annotations } });
  }
}

function expectReport(device: FolderDevice, pattern: RegExp): Promise<void> {
  return eventually(async () =>
    expect((await nodes.read(device.name))['upgrade-report']).toMatch(pattern),
  );
}

/** The script has ended, has disabled its unit, and has left no copies. */
async function expectEnd(
  device: FolderDevice,
  kubelet: string,
  config: string,
): Promise<void> {
  await eventually(async () => expect(device.script?.exitCode).toBe(0));
  expect([device.read('bin/kubelet'), device.read('etc/config')]).toEqual([
    kubelet,
    config,
  ]);
  const files = readdirSync(device.root, { recursive: true }).join('\n');
  expect(files).toContain('disabled');
  expect(files).not.toMatch(/\.previous|\.next|downloads/);
}

async function ordered(release?: Release): Promise<FolderDevice> {
  const device = new FolderDevice();
  await device.order(release);
  return device;
}

async function installing(release?: Release): Promise<FolderDevice> {
  const device = await ordered(release);
  await device.annotate('install', ORDER);
  return device;
}

async function listen(server: Server): Promise<string> {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

beforeAll(async () => {
  const serve: RequestListener = ({ url = '' }, response) => {
    if (url.startsWith('/to-http/')) {
      const location = mirrors.http + url.slice('/to-http'.length);
      response.writeHead(302, { location }).end();
    } else {
      response.writeHead(served.has(url) ? 200 : 404).end(served.get(url));
    }
  };
  const ca = await createCertificateAuthority('mirror-ca');
  const pair = await issueCertificate({
    ca,
    commonName: 'mirror',
    hosts: ['127.0.0.1'],
  });
  mirrors.ca = ca.cert;
  mirrors.http = `http://${await listen(createServer(serve))}`;
  mirrors.https = `https://${await listen(createTlsServer(pair, serve))}`;
  const digest = sha256(kubeletOf(NEW));
  served.set('/alone', digest);
  served.set(
    '/list',
    `${sha256('')}  kubelet-images.tar\n${digest}  kubelet\n`,
  );
});

afterAll(() => {
  scripts.forEach(script => script.kill('SIGKILL'));
  servers.forEach(server => server.close());
  transport.close();
});

describe("a device's upgrade script", () => {
  it.concurrent('installs only once it is allowed to', async () => {
    const device = await ordered();
    await expectReport(device, /^Downloaded$/);
    expect(device.read('bin/kubelet')).toBe(kubeletOf(OLD));

    await device.annotate('install', ORDER);

    await expectReport(device, /^Succeeded$/);
    await expectEnd(device, kubeletOf(NEW), 'new');
  });

  it.concurrent.each(['alone', 'list'])(
    'takes a digest over HTTPS from the checksum file %s, and gives up when its order is withdrawn',
    async file => {
      const device = await ordered({ digest: `${mirrors.https}/${file}` });
      await expectReport(device, /^Downloaded$/);

      await device.annotate('order', null);

      await expectEnd(device, kubeletOf(OLD), 'old');
    },
  );

  it.concurrent.each<[string, () => Release, RegExp]>([
    ['a wrong digest', () => ({ digest: sha256('') }), /instead of e3b0c442/],
    ['a missing file', () => ({ url: `${mirrors.http}/none` }), /404/],
    [
      'another version',
      () => ({ kubelet: kubeletOf('v1.34.30') }),
      /is not v1.34.3/,
    ],
    [
      'checksums that lead to plain HTTP',
      () => ({ digest: `${mirrors.https}/to-http/alone` }),
      /Cannot download.*http/,
    ],
  ])('touches nothing after %s', async (_, release, cause) => {
    const device = await installing(release());

    await expectReport(device, /^Failed .* The device is unchanged\.$/);

    await expectReport(device, cause);
    await expectEnd(device, kubeletOf(OLD), 'old');
  });

  it.concurrent.each<[string, Release, RegExp]>([
    [
      'a kubelet that exits',
      { kubelet: kubeletOf(NEW, `echo 'Error: "bad" ${TOKEN}' >&2; exit 1`) },
      /kubelet does not keep running \(Error: 'bad' \*\*\*\)/,
    ],
    [
      'a kubelet that is Ready and then crashes',
      { kubelet: kubeletOf(NEW, '(sleep 1; rm active) &') },
      /kubelet does not keep running/,
    ],
    [
      'a config that cannot be refreshed',
      { configure: 'echo half >../etc/config; echo error: forbidden; exit 1' },
      /configure failed: error: forbidden/,
    ],
  ])('restores its program and config after %s', async (_, release, cause) => {
    const device = await installing(release);

    await expectReport(device, /^Failed .* The device runs v1.33.4 again\.$/);

    await expectReport(device, cause);
    await expectEnd(device, kubeletOf(OLD), 'old');
  });

  it.concurrent('restores them after a power cut', async () => {
    const device = await installing({ kubelet: kubeletOf(NEW, 'exit 1') });
    await eventually(async () => expect(device.read('journal')).toBe(''));

    await device.cutPower();
    device.boot();

    await expectReport(device, /^Failed .*power cut.*runs v1.33.4 again/);
    await expectEnd(device, kubeletOf(OLD), 'old');
  });

  it.concurrent(
    'restores them without the API, and reports once it is back',
    async () => {
      const cutOff = `mv kubeconfig kubeconfig.away; echo server: ${mirrors.https} >kubeconfig`;
      const device = await installing({ kubelet: kubeletOf(NEW, cutOff) });
      await eventually(async () =>
        expect(device.read('work/state')).toContain('Restoring'),
      );
      await eventually(async () =>
        expect(device.read('bin/kubelet')).toBe(kubeletOf(OLD)),
      );

      device.write('kubeconfig', device.read('kubeconfig.away'));

      await expectReport(device, /^Failed .*API does not answer/);
      await expectEnd(device, kubeletOf(OLD), 'old');
    },
  );
});
