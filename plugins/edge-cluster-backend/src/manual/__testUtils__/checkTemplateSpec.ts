import type { JsonObject } from '@backstage/types';
import type { z } from 'zod';
import { ActionHarness } from '../../modules/scaffolder/__testUtils__/ActionHarness';
import { dropBlanks } from '../../modules/scaffolder/dropBlanks';
import { applyInputSchema } from '../../modules/scaffolder/applySchemas';
import { helmInstallInputSchema } from '../../modules/scaffolder/helmInstallSchemas';
import * as schemas from '../../modules/scaffolder/schemas';
import { upgradeDeviceInputSchema } from '../../modules/scaffolder/upgradeDeviceAction';
import { isRecord } from '../../util/json';
import { readRepoFile } from './repository';

interface Step {
  id?: string;
  action: string;
  input?: JsonObject;
}

/** The parts of a Template's spec that name what the plugins bring. */
export interface TemplateSpec {
  parameters?: unknown;
  steps?: Step[];
  output?: unknown;
}

export const ACTIONS = new ActionHarness().actions;

/** Each action's full input schema. The schema that an action publishes lacks the validation rules. */
export const INPUT_SCHEMAS: Record<string, z.ZodObject> = {
  'edgeCluster:create': schemas.createInputSchema,
  'edgeCluster:update': schemas.updateFieldsSchema,
  'edgeCluster:delete': schemas.deleteInputSchema,
  'edgeCluster:wait': schemas.waitInputSchema,
  'edgeCluster:kubeconfig': schemas.kubeconfigInputSchema,
  'edgeCluster:apply': applyInputSchema,
  'edgeCluster:helmInstall': helmInstallInputSchema,
  'edgeCluster:backup': schemas.backupInputSchema,
  'edgeCluster:restore': schemas.restoreInputSchema,
  'edgeCluster:move': schemas.moveInputSchema,
  'edgeCluster:rotateKeys': schemas.rotateKeysInputSchema,
  'edgeCluster:upgradeDevice': upgradeDeviceInputSchema,
};
// One of Backstage's own actions, and a placeholder for an action that the reader writes.
const OTHER_ACTIONS = ['fetch:plain', 'acme:smokeTest'];

const FIELDS_SOURCE = readRepoFile(
  'plugins/edge-cluster/src/features/clusters/form/edgeClusterFields.tsx',
);

function isExpression(input: unknown, path: PropertyKey[]): boolean {
  const value = path.reduce(
    (parent, key) => (parent as Record<PropertyKey, unknown>)?.[key],
    input,
  );
  return typeof value === 'string' && value.includes('${{');
}

/** An expression has no value yet, so only its key is checked. */
function checkInput({ action, input = {} }: Step): void {
  const schema = INPUT_SCHEMAS[action];
  if (!schema) {
    throw new Error(`There is no action ${action}`);
  }
  const issue = schema
    .safeParse(dropBlanks(input))
    .error?.issues.find(({ path }) => !isExpression(input, path));
  if (issue) {
    throw new Error(`${action} ${issue.path.join('.')}: ${issue.message}`);
  }
}

function checkOutputsUsed(user: unknown, earlier: Step[]): void {
  const text = JSON.stringify(user ?? {});
  for (const [use, id, name] of text.matchAll(/steps\.(\w+)\.output\.(\w+)/g)) {
    const step = earlier.find(candidate => candidate.id === id);
    const action = ACTIONS.find(candidate => candidate.id === step?.action);
    const outputs = action?.schema?.output?.properties;
    if (!isRecord(outputs) || !(name in outputs)) {
      throw new Error(`No earlier step gives ${use}`);
    }
  }
}

function checkFields(parameters: unknown): void {
  const text = JSON.stringify(parameters ?? {});
  for (const [, name] of text.matchAll(/"ui:field":"(Edge\w*)"/g)) {
    if (!FIELDS_SOURCE.includes(`'${name}',`)) {
      throw new Error(`There is no form field ${name}`);
    }
  }
}

export function checkTemplateSpec(spec: TemplateSpec): void {
  const { parameters, steps = [], output } = spec;
  checkFields(parameters);
  steps.forEach((step, index) => {
    checkOutputsUsed(step, steps.slice(0, index));
    if (!OTHER_ACTIONS.includes(step.action)) {
      checkInput(step);
    }
  });
  checkOutputsUsed(output, steps);
}
