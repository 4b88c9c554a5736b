import { z } from 'zod';
import type { Host } from '../../../hosts/Host';
import { isCompacted } from '../../../kube/errors';
import { KubeClient } from '../../../kube/KubeClient';
import type { ObjectName } from '../../../kube/objects';
import { portForward } from '../../../kube/portForward';
import { TenantBudget } from '../../../kube/TenantBudget';
import { tenantTransport } from '../../../kube/tenantTransport';
import type { KeyPair } from '../../../pki/certificates';
import type { HostPort } from '../../../util/addresses';
import { checked } from '../../../util/untrusted';
import { snapshotBytes } from './snapshotStream';

const READ_TIMEOUT_MS = 4_000;
const UPKEEP_TIMEOUT_MS = 120_000;
const SNAPSHOT_TIMEOUT_MS = 60 * 60_000;
const KEYS_PER_PAGE = 5_000;

// The gateway writes 64-bit numbers as text, and leaves out zero values.
const id = z.string().default('0');
const bytes = z.coerce.number().default(0);

const statusSchema = z.object({
  header: z.object({ member_id: id, revision: id }),
  leader: id,
  dbSize: bytes,
  dbSizeInUse: bytes,
});
const membersSchema = z.object({
  members: z
    .array(
      z.object({
        ID: id,
        /** Empty until it has started. */
        name: z.string().default(''),
        peerURLs: z.array(z.string()),
        isLearner: z.boolean().default(false),
      }),
    )
    .default([]),
});
const alarmsSchema = z.object({
  alarms: z.array(z.object({ memberID: id, alarm: z.string() })).default([]),
});

const rangeSchema = z.object({
  count: bytes,
  more: z.boolean().default(false),
  kvs: z.array(z.object({ key: z.string() })).default([]),
});

function encoded(key: string): string {
  return Buffer.from(key).toString('base64');
}

/** All keys that start with this ASCII text. */
function under(prefix: string): { key: string; range_end: string } {
  const next = String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
  return {
    key: encoded(prefix),
    range_end: encoded(prefix.slice(0, -1) + next),
  };
}

export type MemberEntry = z.output<typeof membersSchema>['members'][number];
export type Alarm = z.output<typeof alarmsSchema>['alarms'][number];

export interface MemberStatus {
  isLeader: boolean;
  revision: string;
  fileBytes: number;
  usedBytes: number;
}

export interface MemberLocation {
  host: Host;
  pod: ObjectName;
  /** The name that its certificate must cover, and its port. */
  address: HostPort;
  credentials: KeyPair & { ca: string };
  signal: AbortSignal;
}

/** One etcd member, through its JSON gateway and a port-forward, since it has no address outside the host. */
export class DatastoreMember {
  private readonly client: KubeClient;

  constructor({ host, pod, address, credentials, signal }: MemberLocation) {
    const transport = tenantTransport({
      address,
      credentials,
      route: 'portForward',
      budget: new TenantBudget(),
      openPortForward: () =>
        portForward(host.client.transport, pod, address.port),
    });
    this.client = new KubeClient(transport, [signal]);
  }

  async status(): Promise<MemberStatus> {
    const { header, leader, dbSize, dbSizeInUse } = checked(
      statusSchema,
      await this.call('maintenance/status', {}, READ_TIMEOUT_MS),
      'datastore status',
    );
    return {
      isLeader: leader === header.member_id,
      revision: header.revision,
      fileBytes: dbSize,
      usedBytes: dbSizeInUse,
    };
  }

  /** Fails without a quorum. */
  async members(): Promise<MemberEntry[]> {
    const answer = await this.call(
      'cluster/member/list',
      { linearizable: true },
      READ_TIMEOUT_MS,
    );
    return checked(membersSchema, answer, 'list of members').members;
  }

  async addLearner(peerUrl: string): Promise<void> {
    await this.call('cluster/member/add', {
      peerURLs: [peerUrl],
      isLearner: true,
    });
  }

  async promote(memberId: string): Promise<void> {
    await this.call('cluster/member/promote', { ID: memberId });
  }

  async remove(memberId: string): Promise<void> {
    await this.call('cluster/member/remove', { ID: memberId });
  }

  /** Only the leader can. */
  async moveLeader(memberId: string): Promise<void> {
    await this.call('maintenance/transfer-leadership', { targetID: memberId });
  }

  async alarms(): Promise<Alarm[]> {
    const answer = await this.call('maintenance/alarm', {}, READ_TIMEOUT_MS);
    return checked(alarmsSchema, answer, 'list of alarms').alarms;
  }

  async disarm(alarm: Alarm): Promise<void> {
    await this.call('maintenance/alarm', { action: 'DEACTIVATE', ...alarm });
  }

  /** Drops the history before a revision. False if that had been done already. */
  async compact(revision: string): Promise<boolean> {
    try {
      await this.call(
        'kv/compaction',
        { revision, physical: true },
        UPKEEP_TIMEOUT_MS,
      );
      return true;
    } catch (error) {
      if (isCompacted(error)) {
        return false;
      }
      throw error;
    }
  }

  /** The member serves nothing meanwhile. */
  async defragment(): Promise<void> {
    await this.call('maintenance/defragment', {}, UPKEEP_TIMEOUT_MS);
  }

  /** Hands `read` the snapshot as it arrives. */
  snapshot<T>(read: (bytes: AsyncIterable<Buffer>) => Promise<T>): Promise<T> {
    return this.client.exchange(
      {
        method: 'POST',
        path: '/v3/maintenance/snapshot',
        body: {},
        timeoutMs: SNAPSHOT_TIMEOUT_MS,
      },
      response => {
        // Until it is read from, nothing else listens. Reading reports the error too.
        response.on('error', () => {});
        return read(snapshotBytes(response)).finally(() => response.destroy());
      },
    );
  }

  async count(prefix: string): Promise<number> {
    const answer = await this.call('kv/range', {
      ...under(prefix),
      count_only: true,
    });
    return checked(rangeSchema, answer, 'count of keys').count;
  }

  async keys(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    for (let more = true; more; ) {
      const after = keys.length > 0 && { key: encoded(`${keys.at(-1)}\0`) };
      const answer = await this.call('kv/range', {
        ...under(prefix),
        ...after,
        keys_only: true,
        limit: KEYS_PER_PAGE,
      });
      const page = checked(rangeSchema, answer, 'list of keys');
      keys.push(
        ...page.kvs.map(({ key }) => Buffer.from(key, 'base64').toString()),
      );
      more = page.more && page.kvs.length > 0;
    }
    return keys;
  }

  /** The prefixes one level down, each with its slash. It reads one key of each, however many and long they are. */
  async *folders(prefix: string): AsyncGenerator<string> {
    for (let { key } = under(prefix); ; ) {
      const answer = await this.call('kv/range', {
        ...under(prefix),
        key,
        keys_only: true,
        limit: 1,
      });
      const [first] = checked(rangeSchema, answer, 'list of keys').kvs;
      if (!first) {
        return;
      }
      const rest = Buffer.from(first.key, 'base64')
        .toString()
        .slice(prefix.length);
      const folder = `${prefix}${rest.split('/')[0]}/`;
      yield folder;
      key = under(folder).range_end;
    }
  }

  async deleteKey(key: string): Promise<void> {
    await this.call('kv/deleterange', { key: encoded(key) });
  }

  /** Deletes the keys that start with `prefix`, but for the `spared` ones. */
  async deleteUnder(prefix: string, spared: string[] = []): Promise<void> {
    const range = under(prefix);
    for (const key of spared.toSorted()) {
      const before = { key: range.key, range_end: encoded(key) };
      await this.call('kv/deleterange', before, UPKEEP_TIMEOUT_MS);
      range.key = encoded(`${key}\0`);
    }
    await this.call('kv/deleterange', range, UPKEEP_TIMEOUT_MS);
  }

  close(): void {
    this.client.transport.close();
  }

  private call(
    path: string,
    body: object,
    timeoutMs?: number,
  ): Promise<unknown> {
    return this.client.json({
      method: 'POST',
      path: `/v3/${path}`,
      body,
      timeoutMs,
    });
  }
}
