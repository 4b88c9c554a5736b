import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import { shapeOf } from './Pool';
import type { Host } from '../../../hosts/Host';
import {
  clusterId,
  EdgeCluster,
  MEMBER_ANNOTATION,
  MemberRef,
} from '../../../model/EdgeCluster';
import {
  CLAIM_ANNOTATION,
  claimOn,
  isClaimable,
  MemberClaim,
  shapeOfMember,
} from '../../../model/members';
import { errorMessage } from '../../../util/errorMessage';

const MAX_ATTEMPTS = 8;

/** Takes ready control planes for new clusters. The host's compare-and-swap gives each to one request. */
export class WarmPools {
  /** The name that each member is being claimed for here, so that requests at one moment try different ones. */
  private readonly claiming = new Map<string, string>();
  /** A request that is sent twice shares one claim, since either may be the one to create the cluster. */
  private readonly underWay = new Map<
    string,
    Promise<EdgeCluster | undefined>
  >();

  constructor(private readonly settings: Settings) {}

  /** Whether a claim would now find a member. */
  hasMemberFor(host: Host, name: string, spec: ClusterSpec): boolean {
    const shape = this.shapeFor(host, spec);
    return Boolean(shape && this.next(host, name, shape));
  }

  /** The annotation that gives a new cluster a member. Undefined if it is to be built from nothing. */
  async claim(
    host: Host,
    name: string,
    spec: ClusterSpec,
  ): Promise<Record<string, string> | undefined> {
    const shape = this.shapeFor(host, spec);
    if (!shape) {
      return undefined;
    }
    const key = `${host.name} ${name} ${shape}`;
    const taking =
      this.underWay.get(key) ??
      this.takeAny(host, name, shape)
        .catch(error => {
          host.logger.warn(
            `Cannot claim a pool member: ${errorMessage(error)}`,
          );
          return undefined;
        })
        .finally(() => this.underWay.delete(key));
    this.underWay.set(key, taking);
    const member = await taking;
    const ref: MemberRef | undefined = member && {
      name: member.metadata.name,
      id: clusterId(member),
      for: name,
    };
    return ref && { [MEMBER_ANNOTATION]: JSON.stringify(ref) };
  }

  /** Undefined if no member could serve the cluster. */
  private shapeFor(host: Host, spec: ClusterSpec): string | undefined {
    return spec.fromBackup || spec.sleeping || host.members().length === 0
      ? undefined
      : shapeOf(spec, this.settings, host.config);
  }

  private async takeAny(
    host: Host,
    name: string,
    shape: string,
  ): Promise<EdgeCluster | undefined> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const member = this.next(host, name, shape);
      if (!member || (await this.take(host, member, name))) {
        return member;
      }
    }
    return undefined;
  }

  private next(
    host: Host,
    name: string,
    shape: string,
  ): EdgeCluster | undefined {
    const members = host.members();
    const claimant = (member: EdgeCluster): string | undefined =>
      this.claiming.get(member.metadata.uid) ?? claimOn(member)?.for;
    // Only one of the requests for a name can succeed, and the others must not use up the pool.
    const isRepeat = members.some(
      member => claimant(member) === name && !member.metadata.deletionTimestamp,
    );
    return isRepeat
      ? undefined
      : members.find(
          member =>
            shapeOfMember(member) === shape &&
            isClaimable(member) &&
            !claimant(member),
        );
  }

  private async take(
    host: Host,
    member: EdgeCluster,
    name: string,
  ): Promise<boolean> {
    const { uid } = member.metadata;
    const claim: MemberClaim = { for: name, at: new Date().toISOString() };
    this.claiming.set(uid, name);
    try {
      const claimed = await host.annotate(member, {
        [CLAIM_ANNOTATION]: JSON.stringify(claim),
      });
      if (!claimed) {
        await host.refresh(member);
      }
      return Boolean(claimed);
    } finally {
      this.claiming.delete(uid);
    }
  }
}
