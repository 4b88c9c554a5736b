import { parse } from 'yaml';
import { bodyOf, requestBackstage } from '../harness';
import type { Step } from './customTemplates';

interface Action {
  id: string;
  examples: Array<{ description: string; example: string }>;
}

const PIPELINE_ACTIONS = ['edgeCluster:apply', 'edgeCluster:helmInstall'];

/** The examples that the running scaffolder documents, by description, with `names` in place of their clusters' names. */
export async function readExamples(
  group: 'clusters' | 'pipelines',
  names: Record<string, string>,
): Promise<Record<string, Step>> {
  const actions = bodyOf(
    await requestBackstage<Action[]>('guest', 'GET', '/scaffolder/v2/actions'),
  );
  return Object.fromEntries(
    actions
      .filter(({ id }) => id.startsWith('edgeCluster:'))
      .filter(
        ({ id }) => PIPELINE_ACTIONS.includes(id) === (group === 'pipelines'),
      )
      .flatMap(action => action.examples)
      .map(({ description, example }) => {
        const [step] = parse(example).steps;
        const input = { ...step.input, name: names[step.input.name] };
        return [description, { ...step, input }];
      }),
  );
}

export function templateOf(description: string): string {
  return `example-${description.toLowerCase().replace(/\W+/g, '-')}`;
}
