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
const GROUP_KNOWN_FOR_MS = 60_000;
// The catalog may be about to finish with a group, and a user who joins one expects it to count at once.
const BRIEFLY_MS = 5_000;
const MISSING_USER_GRACE_MS = 3 * 60_000;
const DEEPEST_TREE = 20;

const isGroup = (ref: string): boolean => ref.startsWith('group:');
const lowerCase = (ref: string): string => ref.toLocaleLowerCase('en-US');

/** A user or a group. */
interface Member {
  exists: boolean;
  /** The groups that it is directly in. */
  parents: string[];
}

/** The catalog's users and groups, and which groups each is in. */
export class GroupTree {
  private readonly members = new LRUCache<string, Member>({
    max: MAX_ENTITIES,
    ttl: BRIEFLY_MS,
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

  /** What a user's token stands for. A sign-in names only direct groups, and outlasts a departure from one. */
  async ofCaller(user: string, claims: string[]): Promise<string[]> {
    const { confirmed } = await this.confirm(
      user,
      [user, ...claims].map(lowerCase),
    );
    return this.expand(confirmed);
  }

  /**
   * What the holder of a credential stands for now, given what it stood for when that was issued. A catalog that is
   * being filled lacks users for a while, and a revocation is for good. So only `atOnce` counts a missing user as gone right away.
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

  /** Drops the groups that the catalog has without this user. It cannot judge a group that it does not have. */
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
    for (let depth = 0; level.length > 0 && depth < DEEPEST_TREE; depth++) {
      const parents = (await this.lookUp(level)).flatMap(
        group => group.parents,
      );
      level = [...new Set(parents)].filter(parent => !found.has(parent));
      level.forEach(parent => found.add(parent));
    }
    return [...found];
  }

  private async lookUp(refs: string[]): Promise<Member[]> {
    const cached = refs.map(ref => this.members.get(ref));
    const unknown = refs.filter((_, index) => !cached[index]);
    const read = unknown.length > 0 ? await this.read(unknown) : [];
    return refs.map(
      (ref, index) => cached[index] ?? read[unknown.indexOf(ref)],
    );
  }

  private async read(entityRefs: string[]): Promise<Member[]> {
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
      const member = { exists: Boolean(entity), parents };
      this.members.set(ref, member, {
        ttl: entity && isGroup(ref) ? GROUP_KNOWN_FOR_MS : BRIEFLY_MS,
      });
      return member;
    });
  }
}
