import type { V1Pod } from '@kubernetes/client-node';
import {
  CLIENT_PORT,
  memberHost,
  NOT_ADMITTED,
  peerUrl,
} from '../../../distributions/common/datastore';
import type { Host } from '../../../hosts/Host';
import type { Stored } from '../../../kube/objects';
import { MAX_SERVERS, podName } from '../../../model/names';
import { issueCertificate, KeyPair } from '../../../pki/certificates';
import {
  Alarm,
  DatastoreMember,
  MemberEntry,
  MemberStatus,
} from './DatastoreMember';
import { VolumeClaim, restartsOf } from '../../../engine/workloads/pods';
import { outputOf, StepContext } from '../../../engine/Step';
import type { MemberSlot } from './nextChange';

// With the kubelet's back-off, this many restarts take over two minutes.
const MAX_RESTARTS = 5;

/** What a datastore that has a quorum says of itself. */
export interface Inspection {
  leader: number;
  members: MemberEntry[];
  /** The statuses of the members that answered, by ordinal. */
  statuses: Map<number, MemberStatus>;
  alarms: Alarm[];
}

export interface DatastoreAccess {
  host: Host;
  namespace: string;
  ca: KeyPair;
  signal: AbortSignal;
}

/** One cluster's datastore, for the length of one reconcile. The caller closes it. */
export class Datastore {
  private readonly connections = new Map<number, DatastoreMember>();
  private client?: Promise<KeyPair>;

  constructor(
    private readonly access: DatastoreAccess,
    readonly pods: Map<number, Stored<V1Pod>>,
    readonly claims: Map<number, VolumeClaim> = new Map(),
  ) {}

  async member(ordinal: number): Promise<DatastoreMember> {
    const { host, namespace, ca, signal } = this.access;
    this.client ??= issueCertificate({ ca, commonName: 'edge-cluster' });
    const credentials = { ...(await this.client), ca: ca.cert };
    const member =
      this.connections.get(ordinal) ??
      new DatastoreMember({
        host,
        pod: {
          name:
            this.pods.get(ordinal)?.metadata.name ??
            podName('datastore', ordinal),
          namespace,
        },
        address: { host: memberHost(ordinal), port: CLIENT_PORT },
        credentials,
        signal,
      });
    this.connections.set(ordinal, member);
    return member;
  }

  /** Asks every running member for its status, and the leader for the rest. Throws without a quorum. */
  async inspect(): Promise<Inspection> {
    const running = [...this.pods]
      .filter(([, pod]) => pod.status?.containerStatuses?.[0]?.state?.running)
      .map(([ordinal]) => ordinal);
    const statuses = new Map<number, MemberStatus>();
    let failure: unknown;
    await Promise.all(
      running.map(async ordinal => {
        try {
          statuses.set(ordinal, await (await this.member(ordinal)).status());
        } catch (error) {
          failure = error;
        }
      }),
    );
    const leader = running.find(ordinal => statuses.get(ordinal)?.isLeader);
    if (leader === undefined) {
      throw failure ?? new Error('its members have no leader');
    }
    const connection = await this.member(leader);
    const members = await connection.members();
    return { leader, members, statuses, alarms: await connection.alarms() };
  }

  disk(ordinal: number): MemberSlot['disk'] {
    const pod = this.pods.get(ordinal);
    const claim = this.claims.get(ordinal);
    if (claim?.status?.phase === 'Lost') {
      return 'lost';
    }
    if (!pod) {
      return claim ? 'unknown' : 'none';
    }
    const { state, lastState } = pod.status?.containerStatuses?.[0] ?? {};
    const exit = state?.terminated ?? (state?.waiting && lastState?.terminated);
    if (!exit || pod.metadata.deletionTimestamp) {
      return 'unknown';
    }
    return exit.message?.includes(NOT_ADMITTED) ? 'empty' : 'used';
  }

  slots({ members, statuses }: Inspection): MemberSlot[] {
    return Array.from({ length: MAX_SERVERS }, (_, ordinal) => {
      const entry = members.find(({ peerURLs }) =>
        peerURLs.includes(peerUrl(ordinal)),
      );
      return {
        ordinal,
        member: entry && {
          id: entry.ID,
          isLearner: entry.isLearner,
          hasStarted: entry.name !== '',
        },
        answers: statuses.has(ordinal),
        isLeader: statuses.get(ordinal)?.isLeader ?? false,
        keepsFailing: restartsOf(this.pods.get(ordinal)) >= MAX_RESTARTS,
        disk: this.disk(ordinal),
      };
    });
  }

  close(): void {
    this.connections.forEach(member => member.close());
  }
}

export function datastoreAccess(context: StepContext): DatastoreAccess {
  const { host, plan, signal } = context;
  const ca = outputOf(context, 'identity').datastoreCa;
  return { host, namespace: plan.namespace, ca, signal };
}

/** Runs `work` on the leader among these pods. */
export async function withLeader<T>(
  context: StepContext,
  pods: Map<number, Stored<V1Pod>>,
  signal: AbortSignal,
  work: (etcd: DatastoreMember) => Promise<T>,
): Promise<T> {
  const datastore = new Datastore(
    { ...datastoreAccess(context), signal },
    pods,
  );
  try {
    return await work(
      await datastore.member((await datastore.inspect()).leader),
    );
  } finally {
    datastore.close();
  }
}
