import { join } from 'node:path';
import type { Connection } from '../common/http.ts';
import { writeKubeconfig } from '../common/kubernetes.ts';
import {
  ensureAuthority,
  ensureServiceAccountKey,
  issue,
  writePair,
} from '../common/pki.ts';
import type { HostAddresses } from './addresses.ts';
import { inner } from './layout.ts';

export function pkiFile(name: string): string {
  return join(inner.pki, name);
}

/** Keeps the CA and the service-account key, renews the rest, and gives an admin's connection. */
export async function writeCredentials({
  nodeName,
  nodeAddress,
  apiServiceAddress,
}: HostAddresses): Promise<Connection> {
  const authority = await ensureAuthority(
    pkiFile('ca'),
    'edge-cluster-sandbox',
  );
  ensureServiceAccountKey(pkiFile('service-account.key'));
  const hosts = [
    nodeName,
    nodeAddress,
    apiServiceAddress,
    '127.0.0.1',
    'kubernetes',
    'kubernetes.default',
    'kubernetes.default.svc',
    'kubernetes.default.svc.cluster.local',
  ];
  writePair(
    pkiFile('serving'),
    await issue(authority, { commonName: nodeName, hosts }),
  );

  const api = { server: `https://${nodeAddress}:6443`, ca: authority.cert };
  const kubelet = await issue(authority, {
    commonName: `system:node:${nodeName}`,
    groups: ['system:nodes'],
  });
  writeKubeconfig(pkiFile('kubelet.kubeconfig'), { ...api, ...kubelet });
  const admin = await issue(authority, {
    commonName: 'sandbox-admin',
    groups: ['system:masters'],
  });
  writePair(pkiFile('admin'), admin);
  writeKubeconfig(inner.kubeconfig, { ...api, ...admin }, 'sandbox');
  return { ...api, ...admin };
}
