import type { HostCheck } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import { distributionOf } from '../../../distributions';
import { apiPortOf } from '../../../distributions/planOf';
import type { Host } from '../../../hosts/Host';
import { WARM_OWNER } from '../../../model/warmClusters';
import { DEFAULT_API_PORT } from '../../../model/names';
import { profileOf, withDefaults } from '../../../model/specRules';
import { errorMessage } from '../../../util/errorMessage';
import { Recent } from '../../../util/Recent';
import { checkLoadBalancer, checkPorts } from './balancer';
import { checkDns, checkStorage, checkVersion } from './basics';
import { fail, type Candidate, type Verdict } from './Check';
import { checkCredentialNamespaces } from './credentialNamespaces';
import { checkGateway } from './gateway';
import { checkPodSecurity } from './podSecurity';
import { checkRanges } from './ranges';
import { checkRights } from './rights';
import { checkRoom } from './room';
import {
  checkSharedPodSecurity,
  checkSharedRights,
  checkSharedStorage,
} from './sharedNodes';

/** How old a reading may be for a check to pass on it. */
const RECENT_MS = 30_000;
// A check fails only on a reading this new. Concurrent requests share that reading.
const FRESH_MS = 500;

/** A cluster to check. A cluster that moves from another host brings its own settings and port. */
export interface Asked extends Pick<Candidate, 'spec' | 'isWarm'> {
  settings?: Settings;
  defaultApiPort?: number;
  /** The checks that count, if not all do. */
  only?: string[];
}

type Verdicts = Record<string, Verdict>;

function named(verdicts: Verdicts): HostCheck[] {
  return Object.entries(verdicts).map(([name, each]) => ({ name, ...each }));
}

/** Tells whether a cluster could run on one host. */
export class HostChecker {
  private readonly rights = new Recent(() => checkRights(this.host));

  private readonly sharedSetUp = new Recent(() =>
    Promise.all(
      // Pod Security is what keeps these pods unprivileged, so a check that cannot be made refuses them.
      [checkSharedRights, checkSharedPodSecurity].map(check =>
        check(this.host).catch(error =>
          fail(
            `The host's set-up for shared nodes cannot be checked: ${errorMessage(
              error,
            )}`,
          ),
        ),
      ),
    ),
  );

  constructor(readonly host: Host, private readonly settings: Settings) {}

  /** Every check, as the host is now, for a cluster with the defaults. */
  async all(): Promise<HostCheck[]> {
    try {
      const checks = await Promise.all([
        this.run(this.defaults(), FRESH_MS),
        this.sharedNodeChecks(),
        checkCredentialNamespaces(this.host),
      ]);
      return checks.flat();
    } catch (error) {
      const cause = errorMessage(error);
      const message = `The backend cannot read the host: ${cause}. Check its address and credentials in edgeCluster.hosts.`;
      return [{ name: 'connection', ...fail(message) }];
    }
  }

  /** The first failed check, or none if the host cannot be read. Without `confirm`, it may be 30 s old. */
  async failure(
    asked: Asked,
    confirm: boolean = true,
  ): Promise<HostCheck | undefined> {
    const first = async (maxAgeMs: number): Promise<HostCheck | undefined> =>
      (await this.run(asked, maxAgeMs)).find(
        ({ name, status }) =>
          status === 'Fail' && (asked.only?.includes(name) ?? true),
      );
    try {
      const failed = await first(RECENT_MS);
      return failed && confirm ? await first(FRESH_MS) : failed;
    } catch (error) {
      this.host.logger.warn(`Cannot check the host: ${errorMessage(error)}`);
      return undefined;
    }
  }

  /** Only the check for free resources, which sends no dry-run writes. */
  async room(maxAgeMs: number): Promise<Verdict> {
    return checkRoom(await this.candidate(this.defaults(), maxAgeMs));
  }

  private defaults(): Asked {
    const { settings, host } = this;
    return { spec: withDefaults({ owner: WARM_OWNER }, settings, host.config) };
  }

  private async candidate(asked: Asked, maxAgeMs: number): Promise<Candidate> {
    const { spec, settings = this.settings } = asked;
    const profile = profileOf(spec, settings);
    return {
      settings,
      spec,
      profile,
      isWarm: asked.isWarm,
      host: this.host,
      facts: await this.host.facts(maxAgeMs),
      distribution: distributionOf(spec, settings.distributions),
      apiPort: apiPortOf(profile, asked.defaultApiPort ?? DEFAULT_API_PORT),
    };
  }

  /** None for a host that allows shared nodes to nobody. */
  private async sharedNodeChecks(): Promise<HostCheck[]> {
    if (this.host.config.sharedNodes.allowedOwners.length === 0) {
      return [];
    }
    const [setUp, candidate, gateway] = await Promise.all([
      this.sharedVerdicts(FRESH_MS),
      this.candidate(this.defaults(), FRESH_MS),
      checkGateway(this.host),
    ]);
    return named({
      ...setUp,
      sharedStorage: checkSharedStorage(candidate),
      ...(gateway && { gateway }),
    });
  }

  /** The checks that can refuse a cluster with shared nodes. */
  private async sharedVerdicts(maxAgeMs: number): Promise<Verdicts> {
    const [sharedRights, sharedPodSecurity] = await this.sharedSetUp.get(
      maxAgeMs,
    );
    return { sharedRights, sharedPodSecurity };
  }

  private async run(asked: Asked, maxAgeMs: number): Promise<HostCheck[]> {
    const [candidate, rights, shared] = await Promise.all([
      this.candidate(asked, maxAgeMs),
      this.rights.get(maxAgeMs),
      asked.spec.workers.shared ? this.sharedVerdicts(maxAgeMs) : {},
    ]);
    return named({
      version: checkVersion(candidate),
      rights,
      storage: checkStorage(candidate),
      loadBalancer: checkLoadBalancer(candidate),
      ports: checkPorts(candidate),
      dns: checkDns(candidate),
      ranges: await checkRanges(candidate, maxAgeMs),
      podSecurity: await checkPodSecurity(candidate),
      room: checkRoom(candidate),
      ...shared,
    });
  }
}
