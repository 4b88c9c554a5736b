import type { AuthService } from '@backstage/backend-plugin-api';
import {
  RELATION_CHILD_OF,
  RELATION_MEMBER_OF,
} from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../config/readSettings';
import { askBackstage } from '../util/askBackstage';

const MAX_ENTITIES = 20_000;
const GROUP_TTL_MS = 60_000;
// For users, who expect a new group to count at once, and for missing groups, which the catalog may be about to ingest.
const SHORT_TTL_MS = 5_000;
const MISSING_USER_GRACE_MS = 3 * 60_000;
const MAX_TREE_DEPTH = 20;

const isGroup = (ref: string): boolean => ref.startsWith('group:');
const lowerCase = (ref: string): string => ref.toLocaleLowerCase('en-US');

/** A user or a group. */
interface OrgEntity {
  exists: boolean;
  /** The groups that the entity is directly in. */
  parents: string[];
}

/** The catalog's users and groups, and which groups each is in. */
export class GroupTree {
  private readonly entities = new LRUCache<string, OrgEntity>({
    max: MAX_ENTITIES,
    ttl: SHORT_TTL_MS,
  });
  private readonly missingSince = new LRUCache<string, number>({
    max: MAX_ENTITIES,
    ttl: 2 * MISSING_USER_GRACE_MS,
  });

  constructor(
    private readonly catalog: CatalogService,
    private readonly auth: AuthService,
    private readonly access: Settings['access'],
  ) {}

  /** The users and groups that a caller stands for. A token names only direct groups, and still names a group that the user has left. */
  async ofCaller(user: string, claims: string[]): Promise<string[]> {
    const { confirmed } = await this.confirm(
      user,
      [user, ...claims].map(lowerCase),
    );
    return this.expand(confirmed);
  }

  /**
   * The groups of a credential's holder now, given those at the time of issue. A catalog that is being filled lacks users for
   * a while, and a revocation cannot be undone. So a missing user counts as gone only after a grace period, or with `atOnce`.
   */
  async ofHolder(
    user: string,
    memberships: string[],
    atOnce: boolean = false,
  ): Promise<string[]> {
    const ref = lowerCase(user);
    if (
      this.access.recheckGroups &&
      !atOnce &&
      !(await this.lookUp([ref]))[0].exists
    ) {
      const since = this.missingSince.get(ref) ?? Date.now();
      this.missingSince.set(ref, since);
      if (Date.now() - since < MISSING_USER_GRACE_MS) {
        return memberships;
      }
    } else {
      this.missingSince.delete(ref);
    }
    const { confirmed, listed } = await this.confirm(user, memberships);
    return this.expand([...confirmed, ...listed]);
  }

  /** Drops the claimed groups that, according to the catalog, the user is not in. A group that the catalog lacks is kept. */
  private async confirm(
    user: string,
    claims: string[],
  ): Promise<{ confirmed: string[]; listed: string[] }> {
    if (!this.access.recheckGroups) {
      return { confirmed: claims, listed: [] };
    }
    const [{ parents: listed }] = await this.lookUp([lowerCase(user)]);
    const doubtful = claims.filter(
      ref => isGroup(ref) && !listed.includes(ref),
    );
    const reached = doubtful.length > 0 ? await this.withAncestors(listed) : [];
    const found = await this.lookUp(doubtful);
    const left = doubtful.filter(
      (ref, index) => found[index].exists && !reached.includes(ref),
    );
    return { confirmed: claims.filter(ref => !left.includes(ref)), listed };
  }

  private async expand(refs: string[]): Promise<string[]> {
    return this.access.includeChildGroups ? this.withAncestors(refs) : refs;
  }

  private async withAncestors(refs: string[]): Promise<string[]> {
    const found = new Set(refs);
    let level = [...found].filter(isGroup);
    for (let depth = 0; level.length > 0 && depth < MAX_TREE_DEPTH; depth++) {
      const parents = (await this.lookUp(level)).flatMap(
        group => group.parents,
      );
      level = [...new Set(parents)].filter(parent => !found.has(parent));
      level.forEach(parent => found.add(parent));
    }
    return [...found];
  }

  private async lookUp(refs: string[]): Promise<OrgEntity[]> {
    const cached = refs.map(ref => this.entities.get(ref));
    const unknown = refs.filter((_, index) => !cached[index]);
    const read = unknown.length > 0 ? await this.read(unknown) : [];
    return refs.map(
      (ref, index) => cached[index] ?? read[unknown.indexOf(ref)],
    );
  }

  private async read(entityRefs: string[]): Promise<OrgEntity[]> {
    const credentials = await this.auth.getOwnServiceCredentials();
    const { items } = await askBackstage(
      'the catalog about your groups',
      this.catalog.getEntitiesByRefs(
        { entityRefs, fields: ['kind', 'relations'] },
        { credentials },
      ),
    );
    return entityRefs.map((ref, index) => {
      const entity = items[index];
      const parents = (entity?.relations ?? [])
        .filter(
          ({ type }) =>
            type === (isGroup(ref) ? RELATION_CHILD_OF : RELATION_MEMBER_OF),
        )
        .map(({ targetRef }) => lowerCase(targetRef))
        .filter(isGroup);
      const orgEntity = { exists: Boolean(entity), parents };
      this.entities.set(ref, orgEntity, {
        ttl: entity && isGroup(ref) ? GROUP_TTL_MS : SHORT_TTL_MS,
      });
      return orgEntity;
    });
  }
}
