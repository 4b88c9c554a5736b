import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  controllerManagerFlags,
  schedulerFlags,
} from '../common/controllers.ts';
import {
  lessGarbageCollection,
  toArguments,
  type Flags,
} from '../common/flags.ts';
import { fetchText, type Connection } from '../common/http.ts';
import { waitForApi, writeKubeconfig } from '../common/kubernetes.ts';
import {
  ensureAuthority,
  ensureServiceAccountKey,
  issue,
  writePair,
} from '../common/pki.ts';
import { waitFor } from '../common/waitFor.ts';
import { Programs } from '../programs/Programs.ts';
import { reservePort } from './reservePort.ts';

/** A real etcd, API server, controller manager and scheduler on loopback. It has no kubelet, and needs no root. */
export class BareHost {
  /** The path of an admin's kubeconfig. */
  readonly kubeconfig: string;
  readonly programs: Programs;
  etcdUrl = '';
  #port?: number;
  readonly #dir: string;
  readonly #children: ChildProcess[] = [];

  /** Its keys, data and logs go in `dir`. */
  constructor(cacheDir: string, dir: string) {
    this.programs = new Programs(cacheDir);
    this.kubeconfig = join(dir, 'kubeconfig');
    this.#dir = dir;
  }

  /** A second start has the same keys, port and data. As a tenant, it has another Service range and no scheduler. */
  async start({ isTenant = false } = {}): Promise<void> {
    const file = (name: string): string => join(this.#dir, name);
    const authority = await ensureAuthority(file('ca'), 'bare-host-ca');
    const serving = { commonName: 'bare-host', hosts: ['127.0.0.1'] };
    const admin = { commonName: 'admin', groups: ['system:masters'] };
    writePair(file('serving'), await issue(authority, serving));
    ensureServiceAccountKey(file('service-account.key'));
    const port = (this.#port ??= await reservePort());
    const [etcdPort, peerPort] = await Promise.all([1, 2].map(reservePort));
    const api: Connection = {
      server: `https://127.0.0.1:${port}`,
      ca: authority.cert,
      ...(await issue(authority, admin)),
    };
    writeKubeconfig(this.kubeconfig, api);
    this.etcdUrl = `http://127.0.0.1:${etcdPort}`;

    this.#run(this.programs.built('etcd'), {
      'data-dir': file('etcd'),
      'listen-client-urls': this.etcdUrl,
      'advertise-client-urls': this.etcdUrl,
      'listen-peer-urls': `http://127.0.0.1:${peerPort}`,
      'unsafe-no-fsync': true,
    });
    this.#run(this.programs.kubernetes('kube-apiserver'), {
      'etcd-servers': this.etcdUrl,
      'bind-address': '127.0.0.1',
      'secure-port': port,
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': isTenant ? '10.53.0.0/16' : '10.202.0.0/16',
      'allow-privileged': true,
      'authorization-mode': 'RBAC',
      'client-ca-file': file('ca.crt'),
      'tls-cert-file': file('serving.crt'),
      'tls-private-key-file': file('serving.key'),
      'kubelet-preferred-address-types': 'InternalIP',
      'service-account-issuer': api.server,
      'service-account-key-file': file('service-account.key'),
      'service-account-signing-key-file': file('service-account.key'),
    });
    await waitForApi(api);
    if (!isTenant) {
      this.#run(this.programs.kubernetes('kube-scheduler'), {
        ...schedulerFlags,
        kubeconfig: this.kubeconfig,
      });
    }
    this.#run(this.programs.kubernetes('kube-controller-manager'), {
      ...controllerManagerFlags,
      kubeconfig: this.kubeconfig,
      // No kubelet reports, so a Node stays as a test has made it.
      controllers: '*,-node-lifecycle-controller',
      'service-account-private-key-file': file('service-account.key'),
      'root-ca-file': file('ca.crt'),
      'flex-volume-plugin-dir': file('volume-plugins'),
    });
    const path = '/api/v1/namespaces/default/serviceaccounts/default';
    await waitFor('the controller manager', async () =>
      Boolean(await fetchText(api, { path })),
    );
  }

  async stop(): Promise<void> {
    await Promise.all(
      this.#children.map(child => child.kill('SIGKILL') && once(child, 'exit')),
    );
  }

  #run(program: string, flags: Flags): void {
    const log = openSync(join(this.#dir, `${basename(program)}.log`), 'w');
    this.#children.push(
      spawn(program, toArguments(flags), {
        stdio: ['ignore', log, log],
        env: { ...process.env, ...lessGarbageCollection },
      }),
    );
  }
}
