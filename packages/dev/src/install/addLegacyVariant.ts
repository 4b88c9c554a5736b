import { copyFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createApp } from './createApp.ts';
import { editFile, editJson, mustReplace } from './editText.ts';
import { LEGACY, NEW_SYSTEM } from './variants.ts';

function removePlugin(appDir: string, name: string, files: string[]): void {
  const mention = new RegExp(`^.*${name}.*\\n`, 'gim');
  for (const file of files) {
    editFile(join(appDir, 'packages', LEGACY.frontend, 'src', file), text =>
      mustReplace(text, mention, ''),
    );
  }
  const added = new RegExp(`backend\\.add\\([^;]*${name}[^;]*;`, 'g');
  editFile(join(appDir, LEGACY.backendEntry), text =>
    mustReplace(text, added, ''),
  );
}

/**
 * Adds the frontend and the config of create-app's legacy template, less the plugins that are optional.
 * The two templates have the same backend, so one install serves both.
 */
export async function addLegacyVariant(appDir: string): Promise<void> {
  const template = join(appDir, 'legacy-template');
  const frontend = join(appDir, 'packages', LEGACY.frontend);
  await createApp('legacy-app', template);
  renameSync(join(template, 'packages/app'), frontend);
  renameSync(join(template, 'app-config.yaml'), join(appDir, LEGACY.config));
  rmSync(template, { recursive: true });
  editJson<object>(join(frontend, 'package.json'), manifest => ({
    ...manifest,
    name: LEGACY.frontend,
  }));

  copyFileSync(
    join(appDir, NEW_SYSTEM.backendEntry),
    join(appDir, LEGACY.backendEntry),
  );
  removePlugin(appDir, 'signal', ['App.tsx', 'apis.ts']);
  removePlugin(appDir, 'notifications', [
    'App.tsx',
    'components/Root/Root.tsx',
  ]);
}
