import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { programPath, writeText } from '../common/files.ts';
import type { Connection } from '../common/http.ts';
import { runController, type KubeObject } from '../common/kubernetes.ts';
import { run } from '../common/run.ts';
import { messageOf, waitFor } from '../common/waitFor.ts';
import type { Log } from '../types.ts';
import { hostAddresses, type HostAddresses } from './addresses.ts';
import { inner } from './layout.ts';
import { followPodAddresses, type PodAddress } from './podAddresses.ts';
import { policyRules, type Pod, type Policy } from './policyRules.ts';

const syncEveryMs = 20;

/** Keeps the node's firewall as its NetworkPolicies say, for as long as the process runs. */
export async function enforcePolicies(
  api: Connection,
  { nodeAddress, podRange }: HostAddresses,
  log: Log,
): Promise<never> {
  // Pods share a bridge, whose traffic would otherwise pass by the firewall.
  writeFileSync('/proc/sys/net/bridge/bridge-nf-call-iptables', '1');
  let hasChanged = true;
  const follow = <T extends KubeObject>(path: string): Map<string, T> => {
    const objects = new Map<string, T>();
    const reconcile = async (object: T): Promise<void> => {
      objects.set(object.metadata.uid, object);
      hasChanged = true;
    };
    const removed = async (object: T): Promise<void> => {
      objects.delete(object.metadata.uid);
      hasChanged = true;
    };
    void runController(api, { path, reconcile, removed }, log);
    return objects;
  };
  const namespaces = follow('/api/v1/namespaces');
  const pods = follow<Pod>('/api/v1/pods');
  const policies = follow<Policy>('/apis/networking.k8s.io/v1/networkpolicies');
  const addresses = new Map<string, PodAddress>();
  /** The new pods that wait for rules that know their address. */
  const waiting = new Set<() => void>();
  await followPodAddresses({
    async added(id, pod): Promise<void> {
      await waitFor('the pod to be listed', () => pods.has(pod.uid), 10_000);
      addresses.set(id, pod);
      hasChanged = true;
      await new Promise<void>(resolve => waiting.add(resolve));
    },
    removed(id): void {
      addresses.delete(id);
      hasChanged = true;
    },
  });

  for (let applied = ''; ; await sleep(syncEveryMs)) {
    if (!hasChanged) continue;
    hasChanged = false;
    const covered = [...waiting];
    const rules = policyRules({
      namespaces: [...namespaces.values()],
      pods: [...addresses.values()].flatMap(({ uid, address }) => {
        const pod = pods.get(uid);
        return pod ? [{ ...pod, address }] : [];
      }),
      policies: [...policies.values()],
      nodeAddress,
      foreignRanges: Object.values(hostAddresses)
        .map(host => host.podRange)
        .filter(range => range !== podRange),
    });
    try {
      if (rules !== applied) {
        const file = writeText(`${inner.config}/policies.nft`, rules);
        await run(programPath('nft'), ['--file', file]);
        applied = rules;
      }
      for (const release of covered) {
        waiting.delete(release);
        release();
      }
    } catch (error) {
      log(`The NetworkPolicies are not enforced: ${messageOf(error)}`);
      hasChanged = true;
      await sleep(1000);
    }
  }
}
