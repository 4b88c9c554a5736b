import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMap, isNode, isSeq } from 'yaml';
import type { KubeClient } from '../kube/KubeClient';
import { isRecord } from '../util/json';
import { runAtOnce, Sliced } from '../util/slices';
import { ManifestObject, toManifestObject } from './ManifestObject';
import type { Locate } from './parseSyntax';
import { ValueReader } from './ValueReader';
import { yamlDocuments } from './yamlDocuments';
import { newYamlBudget } from './yamlLimits';

export interface ManifestFile {
  name: string;
  content: string;
}

/** Opens lists, and gives each object the line that it starts on. */
function objectsIn(
  value: unknown,
  node: unknown,
  locate: Locate,
): ManifestObject[] {
  if (
    !isRecord(value) ||
    !String(value.kind).endsWith('List') ||
    !(Array.isArray(value.items) || value.items === null)
  ) {
    return [
      toManifestObject(
        value,
        locate(isNode(node) ? node.range?.[0] : undefined),
      ),
    ];
  }
  // The items of a ConfigMapList do not say what they are.
  const kind = String(value.kind).slice(0, -'List'.length);
  const implied = kind ? { apiVersion: value.apiVersion, kind } : {};
  const nodes = isMap(node) ? node.get('items', true) : undefined;
  return (value.items ?? []).flatMap((item: unknown, index: number) =>
    objectsIn(
      isRecord(item) ? { ...implied, ...item } : item,
      isSeq(nodes) ? nodes.items[index] : node,
      locate,
    ),
  );
}

function* readFiles(files: ManifestFile[]): Sliced<ManifestObject[]> {
  const budget = newYamlBudget();
  const objects: ManifestObject[][] = [];
  for (const { name, content } of files) {
    const { documents, locate } = yield* yamlDocuments(name, content, budget);
    for (const contents of documents) {
      const value = new ValueReader(locate, budget).read(contents);
      if (value !== null) {
        objects.push(objectsIn(value, contents, locate));
        yield;
      }
    }
  }
  return objects.flat();
}

/** Reads YAML or JSON as `kubectl apply` does. An `InputError` names the file and the line, and never quotes the text. */
export function parseManifests(files: ManifestFile[]): ManifestObject[] {
  return runAtOnce(readFiles(files));
}

/** The same for text that a tenant or its users have written: in slices, and on that tenant's allowance. */
export function parseManifestsFor(
  tenant: KubeClient,
  files: ManifestFile[],
): Promise<ManifestObject[]> {
  const { signal } = tenant;
  const { allowance } = tenant.transport;
  return tenant.inTurn('unpacking', async () => {
    const work = readFiles(files);
    for (;;) {
      const step = allowance?.timed(() => work.next()) ?? work.next();
      if (step.done) {
        return step.value;
      }
      await allowance?.processor.settle(signal);
      await nextTurn();
      signal.throwIfAborted();
    }
  });
}
