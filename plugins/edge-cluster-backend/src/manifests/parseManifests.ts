import { isMap, isNode, isSeq } from 'yaml';
import { isRecord } from '../util/json';
import { ManifestObject, toManifestObject } from './ManifestObject';
import { ValueReader } from './ValueReader';
import { Locate, yamlDocuments } from './yamlDocuments';

export interface ManifestFile {
  name: string;
  content: string;
}

const LARGEST_TOTAL = 10 * 1024 * 1024;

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

/** Reads YAML or JSON as `kubectl apply` does. An `InputError` names the file and the line, and never quotes the text. */
export function parseManifests(files: ManifestFile[]): ManifestObject[] {
  const budget = { left: LARGEST_TOTAL };
  return files.flatMap(({ name, content }) => {
    const { documents, locate } = yamlDocuments(name, content);
    return documents.flatMap(({ contents }) => {
      const value = new ValueReader(locate, budget).read(contents);
      return value === null ? [] : objectsIn(value, contents, locate);
    });
  });
}
