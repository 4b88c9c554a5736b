import { z } from 'zod';
import type { KeyPair } from '../common/pki.ts';

/** The stand-in's own exchange between agent and server. k3s spreads the same over several routes. */
export const joinPath = '/v1-k3s/stand-in-join';

export const joinRequest = z.object({
  nodeName: z.string().regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/),
  nodePassword: z.string().min(1),
  nodeIps: z.array(z.union([z.ipv4(), z.ipv6()])),
});

export type JoinRequest = z.infer<typeof joinRequest>;

/** On a Node: the address that its agent last started with. */
export const internalIpAnnotation = 'k3s.io/internal-ip';

export interface ClusterSettings {
  clusterCidr: string;
  clusterDns: string;
  clusterDomain: string;
  hasPodNetwork: boolean;
  hasKubeProxy: boolean;
  hasCloudController: boolean;
  hasNetworkPolicy: boolean;
}

export interface JoinAnswer {
  cluster: ClusterSettings;
  clientCa: string;
  kubeletServing: KeyPair;
  kubelet: KeyPair;
  kubeProxy: KeyPair;
  controller: KeyPair;
}
