import { z } from 'zod';
import { applyIfOutdated } from '../../../kube/converge';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, manifest, type ObjectName } from '../../../kube/objects';
import { API_GROUP, type EdgeCluster } from '../../../model/EdgeCluster';
import { revocationsOf } from '../../../model/revocations';
import { type Applicant, isSameMachine } from '../../../tenant/admissions';
import { listDevices } from '../../../tenant/devices';
import { hashOf, parseJson } from '../../../util/json';
import { clipped } from '../../../util/untrusted';

// A certificate outlasts its token, and would work as any later node of its name. So a machine that gets one holds a
// reservation of the name until its Node exists, the name is retired, or the keys are rotated.

const NAMESPACE = 'kube-system';
const LABEL = `${API_GROUP}/name-reservation`;

/** A stored format: later releases must still read it. */
const reservationSchema = z.object({
  formatVersion: z.literal(1),
  name: clipped(),
  fingerprint: clipped(80).optional(),
  /** The name's latest retirement and the cluster's latest rotation at the time. Another of either ends the reservation. */
  retirementId: clipped().optional(),
  keysRotatedAt: clipped().optional(),
});
const objectSchema = z.object({
  data: z.object({ reservation: clipped(2_000) }),
});

type Reservation = z.infer<typeof reservationSchema>;
type Machine = Pick<Applicant, 'name' | 'fingerprint'>;

interface Scope {
  tenant: KubeClient;
  cluster: EdgeCluster;
}

function objectName(name: string): ObjectName {
  return { name: `edge-cluster-name-${hashOf(name)}`, namespace: NAMESPACE };
}

function reservationIn(object: unknown): Reservation | undefined {
  const text = objectSchema.safeParse(object).data?.data.reservation ?? '';
  return reservationSchema.safeParse(parseJson(text)).data;
}

function newReservation(
  cluster: EdgeCluster,
  { name, fingerprint }: Machine,
): Reservation {
  const retired = revocationsOf(cluster).nodes.find(node => node.name === name);
  return {
    formatVersion: 1,
    name,
    fingerprint,
    retirementId: retired?.id,
    keysRotatedAt: cluster.status?.keysRotatedAt,
  };
}

function holds(cluster: EdgeCluster, reservation: Reservation): boolean {
  const { retirementId, keysRotatedAt } = newReservation(cluster, reservation);
  return (
    // A retirement leaves the list after a year, which does not end a reservation made since.
    (retirementId ?? reservation.retirementId) === reservation.retirementId &&
    keysRotatedAt === reservation.keysRotatedAt
  );
}

export function reserveName(
  { tenant, cluster }: Scope,
  machine: Machine,
): Promise<void> {
  return applyIfOutdated(
    tenant,
    manifest(
      Kinds.ConfigMap,
      { ...objectName(machine.name), labels: { [LABEL]: 'true' } },
      {
        data: { reservation: JSON.stringify(newReservation(cluster, machine)) },
      },
    ),
  );
}

export async function isReservedByAnother(
  { tenant, cluster }: Scope,
  machine: Machine,
): Promise<boolean> {
  const reservation = reservationIn(
    await tenant.get(Kinds.ConfigMap, objectName(machine.name)),
  );
  return Boolean(
    reservation &&
      holds(cluster, reservation) &&
      !isSameMachine(reservation, machine),
  );
}

/** Deletes the reservations that have ended. Returns whether any is left that waits for its Node. */
export async function releaseNames({
  tenant,
  cluster,
}: Scope): Promise<boolean> {
  const reservations = await tenant.listAs(
    Kinds.ConfigMap,
    { namespace: NAMESPACE, labelSelector: LABEL },
    item =>
      [reservationIn(item)].filter(reservation => reservation !== undefined),
  );
  const devices = reservations.length > 0 ? await listDevices(tenant) : [];
  const joined = new Set(devices.map(({ name }) => name));
  const ended = reservations.filter(
    reservation => joined.has(reservation.name) || !holds(cluster, reservation),
  );
  for (const { name } of ended) {
    await tenant.delete(Kinds.ConfigMap, objectName(name));
  }
  return ended.length < reservations.length;
}
