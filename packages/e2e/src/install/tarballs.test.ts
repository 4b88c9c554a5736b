import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';

/** A file of a package, as the fresh app has it from the tarball. */
function installed(folder: string, file: string): string {
  const appDir = process.env.EDGE_CLUSTER_FRESH_APP;
  if (!appDir) {
    throw new Error('Run ./dev test install.');
  }
  const name = `@edge-cluster/backstage-plugin-${folder}`;
  return join(appDir, 'node_modules', name, file);
}

const read = (path: string) => readFileSync(path, 'utf8');

it.each(['edge-cluster', 'edge-cluster-backend', 'edge-cluster-common'])(
  '%s carries the licence and its README, and no sources',
  folder => {
    expect(read(installed(folder, 'LICENSE'))).toBe(
      read(join(repoRoot(), 'LICENSE')),
    );
    expect(read(installed(folder, 'README.md'))).toMatch(/^# Edge Cluster/);
    expect(existsSync(installed(folder, 'src'))).toBe(false);
  },
);

it('gives the app the schema of its config, which marks the secrets', () => {
  const folder = 'edge-cluster-backend';
  const { configSchema } = JSON.parse(read(installed(folder, 'package.json')));
  const schema = read(installed(folder, configSchema));
  expect(JSON.parse(schema).properties).toHaveProperty('edgeCluster');
  expect(schema).toMatch(/[vV]isibility": "secret"/);
});

it("gives the backend the syncer's script", () => {
  const [folder, file] = ['edge-cluster-backend', 'bundles/syncer.js'];
  expect(read(installed(folder, file))).toBe(
    read(join(repoRoot(), 'plugins', folder, file)),
  );
});
