import { InputError } from '@backstage/errors';
import {
  Document,
  isMap,
  isNode,
  isSeq,
  LineCounter,
  parseAllDocuments,
  Scalar,
  visit,
} from 'yaml';
import { errorMessage } from '../util/errorMessage';
import { isRecord } from '../util/json';
import { plainScalar } from './plainScalar';
import { ManifestObject, toManifestObject } from './ManifestObject';

export interface ManifestFile {
  name: string;
  content: string;
}

// etcd stores nothing this large, and aliases can make a few lines stand for gigabytes.
const LARGEST_DOCUMENT = 8 * 1024 * 1024;
const DEEPEST_NESTING = 100;
const TYPED_TAG = /:(int|float|bool|null)$/;

type Locate = (offset: number | undefined) => string;

function scalarValue({ tag, type, source = '' }: Scalar): unknown {
  if (tag?.endsWith(':binary')) {
    return Buffer.from(source, 'base64').toString();
  }
  return (tag ? TYPED_TAG.test(tag) : type === 'PLAIN')
    ? plainScalar(source)
    : source;
}

function resolveScalars(document: Document, locate: Locate): void {
  visit(document, {
    Scalar(key, node) {
      if (key === 'key' && node.source === '<<') {
        return;
      }
      node.value = scalarValue(node);
      const isExact =
        !/^[-+]?\d+$/.test(node.source ?? '') ||
        Number.isSafeInteger(node.value);
      if (
        typeof node.value === 'number' &&
        (Number.isNaN(node.value) || !isExact)
      ) {
        throw new InputError(
          `${locate(
            node.range?.[0],
          )}: this number cannot be sent exactly; quote it if it is text`,
        );
      }
    },
  });
}

/** Counts a shared value each time it is used, and stops early. */
function assertBounded(root: unknown): void {
  let size = 0;
  const measure = (value: unknown, depth: number): void => {
    size += typeof value === 'string' ? value.length + 2 : 4;
    if (size > LARGEST_DOCUMENT || depth > DEEPEST_NESTING) {
      throw new Error('the document is too large or too deeply nested');
    }
    if (typeof value === 'object' && value !== null) {
      Object.entries(value).forEach(entry =>
        entry.forEach(part => measure(part, depth + 1)),
      );
    }
  };
  measure(root, 0);
}

/** Opens lists, and gives each object the line that it starts on. */
function objectsIn(
  value: unknown,
  node: unknown,
  locate: Locate,
): ManifestObject[] {
  if (
    isRecord(value) &&
    String(value.kind).endsWith('List') &&
    (Array.isArray(value.items) || value.items === null)
  ) {
    const items = isMap(node) ? node.get('items', true) : undefined;
    return (value.items ?? []).flatMap((item: unknown, index: number) =>
      objectsIn(item, isSeq(items) ? items.items[index] : node, locate),
    );
  }
  return [
    toManifestObject(value, locate(isNode(node) ? node.range?.[0] : undefined)),
  ];
}

function parseFile({ name, content }: ManifestFile): ManifestObject[] {
  const lineCounter = new LineCounter();
  const locate: Locate = offset =>
    `${name}, line ${lineCounter.linePos(offset ?? 0).line}`;
  const documents = parseAllDocuments(
    content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'),
    {
      schema: 'failsafe',
      merge: true,
      // As in kubectl, the last of two equal keys wins.
      uniqueKeys: false,
      // A pretty error would quote the text, which may be a Secret.
      prettyErrors: false,
      resolveKnownTags: false,
      logLevel: 'error',
      lineCounter,
    },
  );
  return [...documents].flatMap(document => {
    const [problem] = document.errors;
    if (problem) {
      throw new InputError(`${locate(problem.pos[0])}: ${problem.message}`);
    }
    resolveScalars(document, locate);
    let value: unknown;
    try {
      value = document.toJS({ maxAliasCount: 10_000 });
      assertBounded(value);
    } catch (error) {
      throw new InputError(
        `${locate(document.contents?.range[0])}: ${errorMessage(error)}`,
      );
    }
    return value === null ? [] : objectsIn(value, document.contents, locate);
  });
}

/** Reads YAML or JSON as `kubectl apply` does. An `InputError` names the file and the line. */
export function parseManifests(files: ManifestFile[]): ManifestObject[] {
  return files.flatMap(parseFile);
}
