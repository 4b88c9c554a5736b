/** What tenants can run, newest first. The host runs the first. */
export const kubernetesVersions = ['1.34.3', '1.33.4'];

/** These three are built from the modules that the go.mod files under go/ name. */
export const etcdVersion = '3.6.17';
export const localPathVersion = '0.0.37';
export const konnectivityVersion = '0.36.0';

/** The etcd that wrote the first release's fixtures, and that their config names. */
export const firstEtcdVersion = '3.4.16';
export const goVersion = '1.26';
export const coreDnsVersion = '1.8.4';
export const helmVersion = '4.2.0';
export const kustomizeVersion = '5.8.1';
export const traefikVersion = '3.7.1';

/** The real k3s that `pull` fetches. */
export const realK3sVersion = 'v1.34.10+k3s1';

export function standInVersion(kubernetesVersion: string): string {
  return `v${kubernetesVersion}+k3s1`;
}
