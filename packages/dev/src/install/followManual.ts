import { join } from 'node:path';
import { parse } from 'yaml';
import { runQuietly } from '../system/run.ts';
import { editFile, editYaml, excerpt, mustReplace } from './editText.ts';
import { sampleIn } from './sampleIn.ts';
import { LEGACY, VARIANTS } from './variants.ts';

interface Config {
  auth: object;
  catalog: { locations: object[] };
}

async function addPackages(
  appDir: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const script = sampleIn('install.md', 'npm pkg set resolutions');
  const forLegacy = mustReplace(
    `${excerpt(script, 'yarn --cwd packages/app', '\n')}
     ${sampleIn('install.md', 'add @backstage/plugin-scaffolder-react')}`,
    'packages/app',
    `packages/${LEGACY.frontend}`,
  );
  await runQuietly('sh', ['-ec', `${script}${forLegacy}`], {
    cwd: appDir,
    env,
  });
}

function addBackend(entry: string): void {
  const line = sampleIn('install.md', 'backend.add(');
  editFile(entry, text =>
    mustReplace(text, 'backend.start();', `${line}backend.start();`),
  );
}

function addTemplates(configPath: string): void {
  const { catalog }: Config = parse(sampleIn('install.md', 'locations:'));
  editYaml<Config>(configPath, config => ({
    ...config,
    catalog: {
      ...config.catalog,
      locations: [...config.catalog.locations, ...catalog.locations],
    },
  }));
}

function signInAsExampleUser(configPath: string): void {
  const { auth }: Config = parse(sampleIn('install.md', 'userEntityRef'));
  editYaml<Config>(configPath, config => ({
    ...config,
    auth: { ...config.auth, ...auth },
  }));
}

function addLegacyEntityPage(path: string): void {
  const sample = sampleIn('install.md', 'const clusterPage');
  const imports = excerpt(sample, 'import', 'const clusterPage');
  const page = excerpt(sample, 'const clusterPage', '{/*');
  const start = 'export const entityPage = (\n  <EntitySwitch>';
  editFile(path, text => imports + mustReplace(text, start, page));
}

function addLegacyRoutes(path: string): void {
  const sample = sampleIn('install.md', 'const routes');
  const imports =
    sampleIn('install.md', 'import { ScaffolderFieldExtensions }') +
    excerpt(sample, 'import', 'const routes');
  const routes = excerpt(sample, '<Route ', '{/*');
  const stock = '<Route path="/create" element={<ScaffolderPage />} />';
  editFile(path, text => imports + mustReplace(text, stock, routes));
}

/** Installs the packed packages with the manual's own samples, so that a wrong one fails. */
export async function followManual(
  appDir: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  for (const { backendEntry, config } of VARIANTS) {
    addBackend(join(appDir, backendEntry));
    addTemplates(join(appDir, config));
    signInAsExampleUser(join(appDir, config));
  }
  const legacy = join(appDir, 'packages', LEGACY.frontend, 'src');
  addLegacyEntityPage(join(legacy, 'components/catalog/EntityPage.tsx'));
  addLegacyRoutes(join(legacy, 'App.tsx'));
  await addPackages(appDir, env);
}
