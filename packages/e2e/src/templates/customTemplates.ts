import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { parse, stringify } from 'yaml';
import {
  eventually,
  findEntity,
  PLATFORM,
  restartBackend,
  writeTempFile,
} from '../harness';

export interface Step {
  action: string;
  input: object;
}

/** A template of one step, whose output is that step's. */
export function oneStepTemplate(name: string, step: Step): object {
  const outputs = ['name', 'id', 'entityRef', 'endpoint', 'phase'];
  return {
    apiVersion: 'scaffolder.backstage.io/v1beta3',
    kind: 'Template',
    metadata: { name },
    spec: {
      owner: PLATFORM,
      type: 'test',
      steps: [{ ...step, id: 'only' }],
      output: Object.fromEntries(
        outputs.map(key => [key, `\${{ steps.only.output.${key} }}`]),
      ),
    },
  };
}

/** Puts one-step templates in the catalog, by name, until the test file ends. It restarts the backend. */
export async function registerTemplates(
  steps: Record<string, Step>,
): Promise<void> {
  const documents = Object.entries(steps).map(([name, step]) =>
    stringify(oneStepTemplate(name, step)),
  );
  const target = writeTempFile('templates.yaml', documents.join('---\n'));
  // A list in the config replaces the one before it.
  const { catalog } = parse(
    readFileSync(join(repoRoot(), 'app-config.guest.yaml'), 'utf8'),
  );
  const added = { type: 'file', target, rules: [{ allow: ['Template'] }] };
  await restartBackend({
    config: { catalog: { locations: [...catalog.locations, added] } },
  });
  for (const name of Object.keys(steps)) {
    await eventually(async () =>
      expect(await findEntity(name, 'template')).toBeDefined(),
    );
  }
}
