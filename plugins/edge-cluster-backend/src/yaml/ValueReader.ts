import { InputError } from '@backstage/errors';
import {
  Alias,
  isAlias,
  isNode,
  isScalar,
  isSeq,
  Node,
  Scalar,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { isRecord } from '../util/json';
import type { Locate } from './parseSyntax';
import { plainScalar } from './plainScalar';
import { TOO_DEEP, YAML_LIMITS, YamlBudget } from './yamlLimits';

const TYPED_TAG = /:(int|float|bool|null)$/;
const BYTES_PER_VALUE = 8;

/** An anchor's value, and what each use of it adds. Empty while the value is being read. */
interface Anchor {
  read?: { value: unknown; bytes: number; height: number };
}

/**
 * Turns a file's nodes into the values that kubectl would send. Aliases can make a few lines stand
 * for gigabytes, so they share their anchor's value and are only counted as if expanded.
 */
export class ValueReader {
  private readonly anchors = new Map<string, Anchor>();
  /** The greatest depth reached within the node that is being read. */
  private deepest = 0;

  constructor(
    private readonly locate: Locate,
    private readonly budget: YamlBudget,
  ) {}

  /** `depth` is the number of collections around the node. */
  read(node: unknown, depth: number = 0): unknown {
    if (!isNode(node)) {
      return null;
    }
    if (isAlias(node)) {
      return this.readAlias(node, depth);
    }
    if (!node.anchor) {
      return this.readValue(node, depth);
    }
    const anchor: Anchor = {};
    this.anchors.set(node.anchor, anchor);
    const { deepest, budget } = this;
    const before = budget.bytes;
    this.deepest = depth;
    const value = this.readValue(node, depth);
    anchor.read = {
      value,
      bytes: before - budget.bytes,
      height: this.deepest - depth,
    };
    this.deepest = Math.max(this.deepest, deepest);
    return value;
  }

  private readValue(node: Scalar | YAMLSeq | YAMLMap, depth: number): unknown {
    if (isScalar(node)) {
      this.count(node, BYTES_PER_VALUE + (node.source?.length ?? 0), depth);
      return this.readScalar(node);
    }
    this.count(node, BYTES_PER_VALUE, depth + 1);
    return isSeq(node)
      ? node.items.map(item => this.read(item, depth + 1))
      : this.readMap(node, depth + 1);
  }

  private readAlias(alias: Alias, depth: number): unknown {
    const anchor = this.anchors.get(alias.source);
    if (!anchor?.read) {
      throw this.refusal(
        alias,
        anchor
          ? 'a value cannot hold an alias of itself'
          : 'there is no such anchor; a value that starts with * must be quoted',
      );
    }
    this.count(alias, anchor.read.bytes, depth + anchor.read.height);
    return anchor.read.value;
  }

  private count(node: Node, bytes: number, depth: number): void {
    this.budget.bytes -= bytes;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > YAML_LIMITS.depth) {
      throw this.refusal(node, TOO_DEEP);
    }
    if (this.budget.bytes < 0) {
      throw this.refusal(
        node,
        `the manifests may come to at most ${YAML_LIMITS.totalMib} MiB, with their aliases expanded`,
      );
    }
  }

  private refusal(node: Node, problem: string): InputError {
    return new InputError(`${this.locate(node.range?.[0])}: ${problem}`);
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
