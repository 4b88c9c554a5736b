import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { programPath, writeText } from '../common/files.ts';
import type { Connection } from '../common/http.ts';
import { runController, type KubeObject } from '../common/kubernetes.ts';
import { run } from '../common/run.ts';
import { messageOf } from '../common/waitFor.ts';
import type { Log } from '../types.ts';
import { hostAddresses, type HostAddresses } from './addresses.ts';
import { inner } from './layout.ts';
import { policyRules, type Pod, type Policy } from './policyRules.ts';

const syncEveryMs = 50;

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

  for (let applied = ''; ; await sleep(syncEveryMs)) {
    if (!hasChanged) continue;
    hasChanged = false;
    const rules = policyRules({
      namespaces: [...namespaces.values()],
      pods: [...pods.values()],
      policies: [...policies.values()],
      nodeAddress,
      foreignRanges: Object.values(hostAddresses)
        .map(host => host.podRange)
        .filter(range => range !== podRange),
    });
    if (rules === applied) continue;
    try {
      const file = writeText(`${inner.config}/policies.nft`, rules);
      await run(programPath('nft'), ['--file', file]);
      applied = rules;
    } catch (error) {
      log(`The NetworkPolicies are not enforced: ${messageOf(error)}`);
      hasChanged = true;
      await sleep(1000);
    }
  }
}
