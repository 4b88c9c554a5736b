import { parse } from 'yaml';
import { admin, bodyOf, requestBackstage } from '../harness';
import type { Step } from './customTemplates';

interface Action {
  id: string;
  examples: Array<{ description: string; example: string }>;
}

const PIPELINE_ACTIONS = [
  'edgeCluster:apply',
  'edgeCluster:helmInstall',
  'edgeCluster:kubeconfig',
];

/** The examples that the running scaffolder documents, by description, with `names` in place of their clusters' names, and a version that is on offer. */
export async function readExamples(
  group: 'clusters' | 'pipelines',
  names: Record<string, string>,
): Promise<Record<string, Step>> {
  const actions = bodyOf(
    await requestBackstage<Action[]>('guest', 'GET', '/scaffolder/v2/actions'),
  );
  const [{ version }] = (await admin.getOptions()).versions;
  return Object.fromEntries(
    actions
      .filter(({ id }) => id.startsWith('edgeCluster:'))
      .filter(
        ({ id }) => PIPELINE_ACTIONS.includes(id) === (group === 'pipelines'),
      )
      .flatMap(action => action.examples)
      .map(({ description, example }) => {
        const [step] = parse(example).steps;
        const input = {
          ...step.input,
          name: names[step.input.name],
          ...(step.input.version &&
            step.action === 'edgeCluster:update' && { version }),
        };
        return [description, { ...step, input }];
      }),
  );
}

export function templateOf(description: string): string {
  return `example-${description.toLowerCase().replace(/\W+/g, '-')}`;
}
