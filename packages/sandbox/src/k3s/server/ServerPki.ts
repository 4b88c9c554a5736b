import { join } from 'node:path';
import type { Connection } from '../../common/http.ts';
import { writeKubeconfig } from '../../common/kubernetes.ts';
import {
  issue,
  type KeyPair,
  readPair,
  type Subject,
  writePair,
} from '../../common/pki.ts';

export const apiServerPort = 6444;

/** Issues certificates from the CAs in `DATA/server/tls`. */
export class ServerPki {
  readonly #dir: string;

  constructor(serverDir: string) {
    this.#dir = join(serverDir, 'tls');
  }

  file(name: string): string {
    return join(this.#dir, name);
  }

  authority(name: 'server-ca' | 'client-ca' | 'request-header-ca'): KeyPair {
    return readPair(this.file(name));
  }

  serving(commonName: string, hosts: string[]): Promise<KeyPair> {
    return issue(this.authority('server-ca'), { commonName, hosts });
  }

  client(subject: Subject): Promise<KeyPair> {
    return issue(this.authority('client-ca'), subject);
  }

  frontProxy(): Promise<KeyPair> {
    return issue(this.authority('request-header-ca'), {
      commonName: 'system:auth-proxy',
    });
  }

  /** Gives the path without its `.crt` or `.key`. */
  save(name: string, pair: KeyPair): string {
    writePair(this.file(name), pair);
    return this.file(name);
  }

  /** A connection straight to the API server, past the supervisor. */
  connection(identity?: KeyPair): Connection {
    return {
      server: `https://127.0.0.1:${apiServerPort}`,
      ca: this.authority('server-ca').cert,
      ...identity,
    };
  }

  async kubeconfig(commonName: string): Promise<string> {
    const path = join(
      this.#dir,
      '../cred',
      `${commonName.replace('system:', '')}.kubeconfig`,
    );
    return writeKubeconfig(
      path,
      this.connection(await this.client({ commonName })),
    );
  }
}
