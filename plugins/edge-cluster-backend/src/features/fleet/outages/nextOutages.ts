import { hashOf } from '../../../util/json';
import { isOver, type Member, type Outage } from './outageRecord';

// docs/fleet.md states these. The first two are multiples of the grace time.
const LONGEST_WAIT = 2;
const SAME_OUTAGE = 4;
const WIDE_OUTAGE_CLUSTERS = 3;

/** A cluster's devices, as its status has them. */
export interface Site {
  id: string;
  name: string;
  /** Absent if an edit with kubectl has made it invalid. */
  owner?: string;
  total: number;
  offline: number;
  /** When a device last came to count as offline. */
  alarmedAt: number;
  /** A device is not Ready, and may soon count as offline. */
  isSlipping: boolean;
}

export interface FleetState {
  now: number;
  graceMs: number;
  /** By id. */
  sites: ReadonlyMap<string, Site>;
  /** Whether a cluster that is not among the sites may still have devices. */
  isUnknown(id: string): boolean;
}

export interface Recipient {
  ref: string;
  isAdmin: boolean;
}

/** An improvement counts once it has lasted the grace time. A retirement or a deletion cannot flap, so it counts at once. */
function nextMember(member: Member, fleet: FleetState): Member {
  const { betterSince = fleet.now, ...rest } = member;
  const site = fleet.sites.get(member.id);
  if (!site) {
    return fleet.isUnknown(member.id) ? member : { ...rest, offline: 0 };
  }
  const { total, offline } = site;
  if (offline >= member.offline) {
    return { ...rest, total };
  }
  return total < member.total || fleet.now - betterSince >= fleet.graceMs
    ? { ...rest, total, offline }
    : { ...rest, betterSince };
}

/** The clusters that the recipient is due to hear of now. */
function newsFor(
  { ref, isAdmin }: Recipient,
  outages: Outage[],
  { sites, now, graceMs }: FleetState,
): Site[] {
  const members = outages.flatMap(({ clusters }) => clusters);
  const told = new Map(members.map(({ id, offline }) => [id, offline]));
  const watched = [...sites.values()].filter(
    ({ owner }) => isAdmin || owner === ref,
  );
  const untold = watched.filter(
    ({ id, offline }) => offline > (told.get(id) ?? 0),
  );
  // Clusters that have died one by one over weeks are no wide outage.
  const newest = Math.max(...untold.map(({ alarmedAt }) => alarmedAt));
  const together = untold.filter(
    ({ alarmedAt }) => newest - alarmedAt <= SAME_OUTAGE * graceMs,
  );
  const wide = new Set(together.length >= WIDE_OUTAGE_CLUSTERS ? together : []);
  const news = untold.filter(site => site.owner === ref || wide.has(site));
  // Clusters that are still within their grace time may belong to the same outage.
  const oldest = Math.min(...news.map(({ alarmedAt }) => alarmedAt));
  const isSpreading = watched.some(({ isSlipping }) => isSlipping);
  return isSpreading && now - oldest < LONGEST_WAIT * graceMs ? [] : news;
}

/** A cluster is in one outage at most. */
function withNews(
  recipient: Recipient,
  outages: Outage[],
  news: Site[],
  { now, graceMs }: FleetState,
): Outage[] {
  const ids = new Set(news.map(({ id }) => id));
  const isNews = ({ id }: Member): boolean => ids.has(id);
  const joined = outages.find(
    outage =>
      !isOver(outage) &&
      (now - outage.grownAt < SAME_OUTAGE * graceMs ||
        outage.clusters.some(each => isNews(each) && each.offline > 0)),
  );
  const rest = (outage?: Outage): Member[] =>
    outage?.clusters.filter(each => !isNews(each)) ?? [];
  const others = outages
    .filter(outage => outage !== joined)
    .map(outage => ({ ...outage, clusters: rest(outage) }))
    .filter(({ clusters }) => clusters.length > 0);
  const added = news.map(({ id, name, total, offline }) => ({
    id,
    name,
    total,
    offline,
  }));
  return [
    ...others,
    {
      id: joined?.id ?? hashOf([recipient.ref, now]),
      grownAt: now,
      clusters: [...rest(joined), ...added],
      sendAt: now,
    },
  ];
}

/** One recipient's outages, brought up to date. Those with a `sendAt` have something to tell. */
export function nextOutages(
  recipient: Recipient,
  before: Outage[],
  fleet: FleetState,
): Outage[] {
  const current = before.map(outage => ({
    ...outage,
    clusters: outage.clusters.map(member => nextMember(member, fleet)),
  }));
  const news = newsFor(recipient, current, fleet);
  const outages =
    news.length > 0 ? withNews(recipient, current, news, fleet) : current;
  return outages.map(outage =>
    isOver(outage) ? { ...outage, sendAt: outage.sendAt ?? fleet.now } : outage,
  );
}
