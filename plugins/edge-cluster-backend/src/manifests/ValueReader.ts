import { InputError } from '@backstage/errors';
import {
  Alias,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Node,
  Scalar,
  YAMLMap,
} from 'yaml';
import { isRecord } from '../util/json';
import { plainScalar } from './plainScalar';
import type { Locate } from './yamlDocuments';

const DEEPEST_NESTING = 100;
const TYPED_TAG = /:(int|float|bool|null)$/;

/** Turns a file's nodes into the values that kubectl would send. */
export class ValueReader {
  private readonly anchors = new Map<string, Node>();
  private readonly targets = new Map<Alias, Node>();
  private readonly seen = new Set<Node>();

  /** `budget` is the size that all values may still come to, since aliases can make a few lines stand for gigabytes. */
  constructor(
    private readonly locate: Locate,
    private readonly budget: { left: number },
  ) {}

  read(node: unknown, depth: number = 0): unknown {
    if (!isNode(node)) {
      return null;
    }
    this.budget.left -= 8 + (isScalar(node) ? node.source?.length ?? 0 : 0);
    if (this.budget.left < 0 || depth > DEEPEST_NESTING) {
      throw this.refusal(
        node,
        'the manifests are too large or too deeply nested',
      );
    }
    if (isAlias(node)) {
      return this.read(this.targetOf(node), depth + 1);
    }
    // A later anchor of the same name must not be undone when an alias is expanded.
    if (node.anchor && !this.seen.has(node)) {
      this.seen.add(node);
      this.anchors.set(node.anchor, node);
    }
    if (isSeq(node)) {
      return node.items.map(item => this.read(item, depth + 1));
    }
    return isMap(node) ? this.readMap(node, depth + 1) : this.readScalar(node);
  }

  private refusal(node: Node, problem: string): InputError {
    return new InputError(`${this.locate(node.range?.[0])}: ${problem}`);
  }

  private targetOf(alias: Alias): Node {
    const target = this.targets.get(alias) ?? this.anchors.get(alias.source);
    if (!target) {
      throw this.refusal(
        alias,
        'there is no such anchor; a value that starts with * must be quoted',
      );
    }
    this.targets.set(alias, target);
    return target;
  }

  /** The last of two equal keys wins, also where a merge brings it. */
  private readMap(node: YAMLMap, depth: number): Record<string, unknown> {
    const entries = node.items.flatMap(
      ({ key, value }): Array<[string, unknown]> => {
        if (isScalar(key) && key.type === 'PLAIN' && key.source === '<<') {
          const sources = [this.read(value, depth)].flat();
          if (!sources.every(isRecord)) {
            throw this.refusal(key, 'only mappings can be merged');
          }
          return sources.reverse().flatMap(source => Object.entries(source));
        }
        const name = this.read(key, depth);
        if (typeof name === 'object') {
          throw this.refusal(
            isNode(key) ? key : node,
            'a key must be text; quote a value that starts with {{',
          );
        }
        return [[String(name), this.read(value, depth)]];
      },
    );
    return Object.fromEntries(entries);
  }

  private readScalar(node: Scalar): unknown {
    const { tag, type, source = '' } = node;
    if (tag?.endsWith(':binary')) {
      return Buffer.from(source, 'base64').toString();
    }
    const value = (tag ? TYPED_TAG.test(tag) : type === 'PLAIN')
      ? plainScalar(source)
      : source;
    if (Number.isNaN(value)) {
      throw this.refusal(
        node,
        'this number cannot be sent exactly; quote it if it is text',
      );
    }
    return value;
  }
}
