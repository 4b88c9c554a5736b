import type { AuthService } from '@backstage/backend-plugin-api';
import { RELATION_CHILD_OF } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { LRUCache } from 'lru-cache';
import { askBackstage } from './askBackstage';

const MOST_GROUPS = 20_000;
const KNOWN_FOR_MS = 60_000;
// The catalog may be about to finish with the group.
const MISSING_FOR_MS = 5_000;
const DEEPEST_TREE = 20;

const isGroup = (ref: string): boolean => ref.startsWith('group:');

/** The catalog's groups and their parents. A sign-in names only the groups that a user is directly in. */
export class GroupTree {
  private readonly parents = new LRUCache<string, string[]>({
    max: MOST_GROUPS,
    ttl: KNOWN_FOR_MS,
  });

  constructor(
    private readonly catalog: CatalogService,
    private readonly auth: AuthService,
  ) {}

  async withAncestors(refs: string[]): Promise<string[]> {
    const found = new Set(refs);
    let level = [...found].filter(isGroup);
    for (let depth = 0; level.length > 0 && depth < DEEPEST_TREE; depth++) {
      level = [...new Set(await this.parentsOf(level))].filter(
        parent => !found.has(parent),
      );
      level.forEach(parent => found.add(parent));
    }
    return [...found];
  }

  private async parentsOf(groups: string[]): Promise<string[]> {
    const cached = groups.map(group => this.parents.get(group));
    const unknown = groups.filter((_, index) => !cached[index]);
    const read = unknown.length > 0 ? await this.read(unknown) : [];
    return [...cached.flatMap(parents => parents ?? []), ...read];
  }

  private async read(entityRefs: string[]): Promise<string[]> {
    const credentials = await this.auth.getOwnServiceCredentials();
    const { items } = await askBackstage(
      'the catalog about your groups',
      this.catalog.getEntitiesByRefs(
        { entityRefs, fields: ['kind', 'relations'] },
        { credentials },
      ),
    );
    return entityRefs.flatMap((group, index) => {
      const entity = items[index];
      const parents = (entity?.relations ?? [])
        .filter(({ type }) => type === RELATION_CHILD_OF)
        .map(({ targetRef }) => targetRef.toLocaleLowerCase('en-US'))
        .filter(isGroup);
      this.parents.set(group, parents, {
        ttl: entity ? KNOWN_FOR_MS : MISSING_FOR_MS,
      });
      return parents;
    });
  }
}
