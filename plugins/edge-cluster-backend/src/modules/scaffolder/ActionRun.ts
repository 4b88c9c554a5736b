import type { AuthService } from '@backstage/backend-plugin-api';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { ActionContext } from '@backstage/plugin-scaffolder-node';
import type { JsonObject } from '@backstage/types';
import {
  type Cluster,
  EDGE_CLUSTER_PLUGIN_ID,
  type EdgeClusterApi,
  type RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { backoffMs, sleep } from '../../util/timing';
import { durationMs } from '../../util/units';
import { isTransient, reasonOf, unlessMissing, unwrap } from './apiErrors';

const POLL_MS = 250;
// A cluster from a warm pool is Ready within a second, so the first pauses are shorter.
const POLL_STEP_MS = 25;
const MAX_RETRY_MS = 5_000;
// A healthy start has brief waits that read like faults, so only a wait this long is logged.
const QUIET_MS = 10_000;

export interface ActionServices {
  api: EdgeClusterApi;
  auth: AuthService;
  catalog: CatalogService;
  /** Aborted once this backend begins to stop. */
  shutdown: AbortSignal;
}

/** One run of an action on one cluster: its caller, its deadline and its log. */
export class ActionRun {
  readonly api: EdgeClusterApi;
  readonly name: string;
  /** Aborted by the deadline, or by cancelling the task. */
  readonly signal: AbortSignal;
  readonly #timeout: string;
  readonly #startedAt = Date.now();
  #lastLine = { message: '', at: this.#startedAt };
  #waitingOn = '';
  #outage = '';
  #pauses = 0;

  constructor(
    readonly services: ActionServices,
    readonly ctx: ActionContext<JsonObject>,
    input: { name: string; timeout: string },
  ) {
    this.api = services.api;
    this.name = input.name;
    this.#timeout = input.timeout;
    const deadline = AbortSignal.timeout(durationMs(input.timeout));
    this.signal = AbortSignal.any([ctx.signal ?? deadline, deadline]);
  }

  /** Writes a line to the task's log, with the time since the action began. */
  log(message: string): void {
    this.#lastLine = { message, at: Date.now() };
    const seconds = (this.#lastLine.at - this.#startedAt) / 1000;
    this.ctx.logger.info(`${message} (${seconds.toFixed(1)} s)`);
  }

  /** Says whether a delete or a restore leaves a way back, as a warning if it does not. */
  logSafetyBackup(safetyBackup: Cluster['safetyBackup']): void {
    if (safetyBackup?.planned) {
      this.log(safetyBackup.message);
    } else if (safetyBackup) {
      this.ctx.logger.warn(safetyBackup.message);
    }
  }

  /** Logs what the API has accepted, but takes for a mistake. */
  logWarnings({ warnings = [] }: Cluster): void {
    for (const { field, message } of warnings) {
      this.ctx.logger.warn(`${field}: ${message}`);
    }
  }

  /** Logs the reason for a wait, once the log has been quiet for a while. A timeout's error names the last reason. */
  waitingOn(message: string): void {
    const isStill = Date.now() - this.#lastLine.at >= QUIET_MS;
    if (isStill && message && message !== this.#lastLine.message) {
      this.log(message);
    }
    this.#waitingOn = message;
  }

  /** Request options that act as whoever started the task. */
  async asInitiator(): Promise<RequestOptions> {
    const { auth } = this.services;
    const credentials = await this.ctx.getInitiatorCredentials();
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: credentials,
      targetPluginId: EDGE_CLUSTER_PLUGIN_ID,
    });
    return auth.isPrincipal(credentials, 'service')
      ? { token, initiator: credentials.principal.subject }
      : { token };
  }

  /** Makes a call that is safe to repeat, and retries transient errors until the deadline. */
  async call<Result>(
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    for (let failures = 1; ; failures++) {
      this.#throwIfStopped();
      try {
        const options = await this.asInitiator();
        const result = await send({ ...options, signal: this.signal });
        this.#outage = '';
        return result;
      } catch (error) {
        this.#throwIfStopped();
        if (!isTransient(error)) {
          throw unwrap(error);
        }
        this.#noteOutage(reasonOf(error));
      }
      await sleep(backoffMs(failures, POLL_MS, MAX_RETRY_MS), this.signal);
    }
  }

  /** Like `call`, but gives undefined if the API finds no such cluster or backup. */
  callIfFound<Result>(
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result | undefined> {
    return this.call(options => unlessMissing(send(options)));
  }

  /** The cluster that has the name now, if any. */
  findCluster(): Promise<Cluster | undefined> {
    return this.callIfFound(options => this.api.getCluster(this.name, options));
  }

  /** The same for every run of one step. The name and `details` tell apart the rounds of a step with `each`. */
  idempotencyKey(...details: string[]): string {
    const { task, step } = this.ctx;
    const stepId = encodeURIComponent(step?.id ?? '');
    return [task.id, stepId, this.name, ...details].join('/');
  }

  /** Waits between two polls. Throws once the task is cancelled or out of time. */
  async pause(): Promise<void> {
    await sleep(Math.min(POLL_MS, POLL_STEP_MS * ++this.#pauses));
    this.#throwIfStopped();
  }

  #noteOutage(reason: string): void {
    if (reason !== this.#outage) {
      this.ctx.logger.warn(`A request failed and will be retried: ${reason}`);
    }
    this.#outage = reason;
  }

  #throwIfStopped(): void {
    if (this.ctx.signal?.aborted) {
      throw new Error(`Cancelled while working on cluster ${this.name}`);
    }
    if (this.signal.aborted) {
      const cause = this.#outage || this.#waitingOn || 'no answer yet';
      throw new Error(
        `Timed out after ${this.#timeout} on cluster ${this.name}: ${cause}`,
      );
    }
  }
}
