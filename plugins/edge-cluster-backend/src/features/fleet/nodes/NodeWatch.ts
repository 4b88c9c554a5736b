import { isKubeError } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, type KubeObject, resourcePath } from '../../../kube/objects';
import { itemsOf, readList } from '../../../kube/readList';
import { Reflector } from '../../../kube/Reflector';
import type { WatchEvent } from '../../../kube/watchEvents';
import { sameJson } from '../../../util/json';
import { type SeenNode, toSeenNode } from './seenNode';

/** docs/limits.md states this. */
export const MAX_NODES = 1_000;

const REQUEST = { path: resourcePath(Kinds.Node) };

/** Ends a watch on purpose, so that the nodes are listed again. */
class ListAgain extends Error {}

/** All that a watch holds at one moment. */
export interface Sighting {
  nodes: SeenNode[];
  truncated: boolean;
}

export interface NodeWatchOptions {
  connect(): Promise<KubeClient>;
  isShared: boolean;
  /** Something that is kept has changed, or the watch has begun or ceased to work. */
  onChange(): void;
  maxNodes?: number;
}

/** A live copy of a tenant's Nodes. Unlike an ObjectCache, it keeps the first ones of too many, and does not fail. */
export class NodeWatch {
  /** When the tenant last answered. */
  heardAt?: number;
  /** Since when the watch has been failing. */
  failingSince?: number;
  private nodes = new Map<string, SeenNode>();
  /** Includes the nodes that are not kept. */
  private total = 0;
  private readonly maxNodes: number;

  constructor(private readonly options: NodeWatchOptions) {
    this.maxNodes = options.maxNodes ?? MAX_NODES;
  }

  /** Undefined unless the copy is current. */
  get sighting(): Sighting | undefined {
    if (!this.heardAt || this.failingSince) {
      return undefined;
    }
    const nodes = [...this.nodes.values()];
    return {
      nodes: nodes.sort((a, b) => (a.name < b.name ? -1 : 1)),
      truncated: this.total > nodes.length,
    };
  }

  /** Runs until `signal` aborts, and never rejects. */
  run(signal: AbortSignal): Promise<void> {
    const { connect, onChange } = this.options;
    return new Reflector({
      connect,
      list: client => this.list(client),
      request: REQUEST,
      onOpen: () => {
        this.heardAt = Date.now();
        this.failingSince = undefined;
        onChange();
      },
      onEvent: event => this.apply(event),
      onFailure: error => {
        // An expired watch is routine, and is followed by a list at once.
        const isRoutine = error instanceof ListAgain || isKubeError(error, 410);
        if (!isRoutine && !this.failingSince) {
          this.failingSince = Date.now();
          onChange();
        }
      },
    }).run(signal);
  }

  private async list(client: KubeClient): Promise<string | undefined> {
    const what = 'list of nodes';
    let total = 0;
    const { rows, resourceVersion } = await readList(client, {
      what,
      request: REQUEST,
      lane: 'views',
      rowsOf: page => {
        const items = itemsOf(page.items, what);
        const kept = items
          .slice(0, Math.max(0, this.maxNodes - total))
          .map(item => toSeenNode(item, this.options.isShared));
        total += items.length;
        return kept;
      },
    });
    this.nodes = new Map(rows.map(node => [node.name, node]));
    this.total = total;
    return resourceVersion;
  }

  private apply({ type, object }: WatchEvent<KubeObject>): void {
    const { nodes, maxNodes } = this;
    const node = toSeenNode(object, this.options.isShared);
    const before = nodes.get(node.name);
    this.heardAt = Date.now();
    if (type === 'DELETED') {
      nodes.delete(node.name);
      this.total--;
    } else {
      this.total += Number(type === 'ADDED' && !before);
      if (before || nodes.size < maxNodes) {
        nodes.set(node.name, node);
      }
    }
    if (this.total > nodes.size && this.total <= maxNodes) {
      throw new ListAgain();
    }
    if (type !== 'MODIFIED' || !sameJson(before, nodes.get(node.name))) {
      this.options.onChange();
    }
  }
}
