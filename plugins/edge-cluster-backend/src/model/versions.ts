import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { invalid } from './invalid';

// A kubelet may be this many minor versions behind its servers.
const SUPPORTED_SKEW = 3;

// From the Kubernetes project's schedule of releases. k3s follows it.
const END_OF_SUPPORT: Record<number, string | undefined> = {
  33: '2026-06-28',
  34: '2026-10-27',
  35: '2027-02-28',
  36: '2027-06-28',
  37: '2027-10-28',
};

/** The minor version, the patch and the k3s release. The first two are NaN if the text is not a version. */
function partsOf(version: string): [number, number, number] {
  const match = /^v1\.(\d+)\.(\d+)(?:\+k3s(\d+))?/.exec(version);
  return [Number(match?.[1]), Number(match?.[2]), Number(match?.[3] ?? 0)];
}

export function minorOf(version: string): number {
  return partsOf(version)[0];
}

/** Whether `version` is `release`, or one of its patches or builds: v1.34.3+k3s1 is of v1.34 and of v1.34.3. */
export function isOfRelease(version: string, release: string): boolean {
  return (
    version.startsWith(release) && !/\d/.test(version.charAt(release.length))
  );
}

export function endOfSupport(version: string): string | undefined {
  return END_OF_SUPPORT[minorOf(version)];
}

export function isOlder(version: string, than: string): boolean {
  const others = partsOf(than);
  const gaps = partsOf(version).map((part, index) => part - others[index]);
  return (gaps.find(gap => gap !== 0) ?? 0) < 0;
}

/** `begun` is the newest version that may have written to the datastore, and `running` what every server runs. */
export function assertUpgrade(
  wanted: string,
  begun: string,
  running: string = begun,
): void {
  if (isOlder(wanted, begun)) {
    throw invalid(
      'version',
      `cannot go down from ${begun} to ${wanted}, since a server has run it, and Kubernetes supports no downgrade`,
    );
  }
  const next = minorOf(running) + 1;
  if (minorOf(wanted) > next) {
    throw invalid(
      'version',
      `cannot skip a minor version: the servers run ${running}, so they must reach v1.${next} before ${wanted}`,
    );
  }
}

/** How far a kubelet is behind its servers. Undefined if it is not, or reports no version that we know. */
export function lagOf(kubelet: string, servers: string): NodeRow['lag'] {
  const minors = minorOf(servers) - minorOf(kubelet);
  if (minors > 0) {
    return minors > SUPPORTED_SKEW ? 'unsupported' : 'minor';
  }
  // Only a kubelet of k3s has a k3s release to compare.
  const comparable = kubelet.includes('+k3s') ? servers : servers.split('+')[0];
  return isOlder(kubelet, comparable) ? 'patch' : undefined;
}
