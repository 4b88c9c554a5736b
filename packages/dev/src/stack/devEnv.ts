import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { readJson } from '../system/files.ts';
import { stateDir } from '../system/paths.ts';

/** An S3 store on loopback. It takes path-style requests, for any region. */
export interface Store {
  endpoint: string;
  bucket: string;
  accessKeyId: string;
  secretAccessKey: string;
}

/** What a test or a script needs to know of the running stack. */
export interface DevEnv {
  appUrl: string;
  backendUrl: string;
  /** Set only where it is not the default. */
  systemNamespace?: string;
  /** An admin's token. */
  serviceToken: string;
  /** Where `kubectl` is. */
  binDir: string;
  /** A BusyBox image that nodes can run. */
  workloadImage: string;
  /** The path of an admin kubeconfig for each host. */
  hosts: Record<string, string>;
  /** Where backups go. */
  store: Store;
}

/** The stack's other secrets follow from the admin's token, so that none needs storing. */
export function derivedSecret(serviceToken: string, purpose: string): string {
  return createHmac('sha256', serviceToken).update(purpose).digest('base64url');
}

export function devEnvPath(dir: string): string {
  return join(dir, 'env.json');
}

export function readDevEnv(dir: string = stateDir()): DevEnv {
  const env = readJson<DevEnv>(devEnvPath(dir));
  if (!env) {
    throw new Error(
      `Run ./dev start --detach: there is no ${devEnvPath(dir)}.`,
    );
  }
  return env;
}
