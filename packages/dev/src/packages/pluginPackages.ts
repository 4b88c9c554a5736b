/** A package that adopters install. */
export interface PluginPackage {
  /** Its folder under `plugins`, and the name of its tarball. */
  folder: string;
  /** The API report of each entry point in `src`. */
  reports: Record<string, string>;
}

export const PLUGIN_PACKAGES: readonly PluginPackage[] = [
  { folder: 'edge-cluster-common', reports: { index: 'report.api.md' } },
  { folder: 'edge-cluster-backend', reports: { index: 'report.api.md' } },
  {
    folder: 'edge-cluster',
    reports: { index: 'report.api.md', alpha: 'report-alpha.api.md' },
  },
];
