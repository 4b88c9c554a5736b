import { join } from 'node:path';
import { writeJson } from '../../common/files.ts';
import type { Controller, KubeNode } from '../../common/kubernetes.ts';
import { run } from '../../common/run.ts';
import { messageOf } from '../../common/waitFor.ts';
import { log } from '../runtime.ts';

/** Traffic that leaves the pod network takes the node's address, as under flannel. */
export async function masqueradeOutbound(clusterCidr: string): Promise<void> {
  const rule = [
    'POSTROUTING',
    '-s',
    clusterCidr,
    '!',
    '-d',
    clusterCidr,
    '-j',
    'MASQUERADE',
  ];
  const iptables = (action: string): Promise<string> =>
    run('/bin/aux/iptables', ['-w', '-t', 'nat', action, ...rule]);
  await iptables('-C').catch(() => iptables('-A'));
}

function writeCniConfig(dir: string, subnet: string): void {
  writeJson(join(dir, '10-stand-in.conflist'), {
    cniVersion: '1.0.0',
    name: 'stand-in',
    plugins: [
      {
        type: 'ptp',
        ipam: {
          type: 'host-local',
          ranges: [[{ subnet }]],
          routes: [{ dst: '0.0.0.0/0' }],
        },
      },
      { type: 'portmap', capabilities: { portMappings: true } },
    ],
  });
}

/** A node on another link has no direct route. That must not hold up the others. */
async function changeRoute(args: string[]): Promise<void> {
  await run('/bin/ip', ['route', ...args]).catch(error =>
    log(messageOf(error)),
  );
}

/** In place of flannel: this node's pods get its range, and each other node's range is routed straight to it. */
export function podNetworkController(
  ownName: string,
  cniConfigDir: string,
): Controller<KubeNode> {
  const applied = new Map<string, string>();
  return {
    path: '/api/v1/nodes',
    async reconcile({ metadata, spec: { podCIDR }, status }): Promise<void> {
      const address = status.addresses?.find(
        ({ type }) => type === 'InternalIP',
      )?.address;
      if (!podCIDR || !address || applied.get(metadata.uid) === address) return;
      if (metadata.name === ownName) writeCniConfig(cniConfigDir, podCIDR);
      else await changeRoute(['replace', podCIDR, 'via', address]);
      applied.set(metadata.uid, address);
    },
    async removed({ metadata, spec: { podCIDR } }): Promise<void> {
      if (applied.delete(metadata.uid) && podCIDR && metadata.name !== ownName)
        await changeRoute(['del', podCIDR]);
    },
  };
}
