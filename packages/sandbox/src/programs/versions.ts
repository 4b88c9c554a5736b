/** What tenants can run, newest first. The host runs the first. */
export const kubernetesVersions = ['1.34.3', '1.33.4'];

export const etcdVersion = '3.4.16';
export const coreDnsVersion = '1.8.4';
export const helmVersion = '4.2.0';

/** The real k3s that `pull` fetches. */
export const realK3sVersion = 'v1.34.10+k3s1';

export function standInVersion(kubernetesVersion: string): string {
  return `v${kubernetesVersion}+k3s1`;
}
