import { join } from 'node:path';

/** Where the state folder is mounted inside the sandbox, so that paths there are short and never change. */
export const innerStateDir = '/run/sandbox';

export const containerdStateDir = '/run/containerd';
export const containerdSocket = `${containerdStateDir}/containerd.sock`;

export interface StateLayout {
  kubeconfig: string;
  /** Says what the host's process is to run. */
  plan: string;
  /** Exists once this run of the host is usable. */
  readyMark: string;
  config: string;
  pki: string;
  etcd: string;
  containerd: string;
  volumes: string;
  logs: string;
}

export function stateLayout(stateDir: string): StateLayout {
  return {
    kubeconfig: join(stateDir, 'kubeconfig'),
    plan: join(stateDir, 'config/plan.json'),
    readyMark: join(stateDir, 'ready'),
    config: join(stateDir, 'config'),
    pki: join(stateDir, 'pki'),
    etcd: join(stateDir, 'etcd'),
    containerd: join(stateDir, 'containerd'),
    volumes: join(stateDir, 'volumes'),
    logs: join(stateDir, 'logs'),
  };
}

export const inner = stateLayout(innerStateDir);
