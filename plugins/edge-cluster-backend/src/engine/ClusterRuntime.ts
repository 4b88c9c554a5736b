import { hashOf } from '../util/json';
import { TokenBucket } from '../util/TokenBucket';
import { BackgroundTasks } from './BackgroundTasks';

// Work is redone after this long, so that what a tenant's admin has deleted comes back.
const CACHE_MS = 5 * 60_000;

type StateType<State> = new (runtime: ClusterRuntime) => State;

/** What the leader keeps in memory about one cluster between reconciles. Losing it is always safe. */
export class ClusterRuntime {
  readonly tasks = new BackgroundTasks(() => this.wake());
  private readonly cache = new Map<
    string,
    { hash: string; at: number; result: unknown }
  >();
  private readonly states = new Map<
    StateType<object>,
    { onTenantStop?(): void; onClose?(): void }
  >();
  // Each reconcile may write to the host, so a tenant must not set the rate of reconciles.
  private readonly wakes = new TokenBucket(30, 1);
  private delayedWake?: NodeJS.Timeout;

  constructor(private readonly wake: () => void) {}

  /** Gives the result of `work`, and runs it only if it has not lately succeeded with the same inputs. */
  async cached<T>(
    key: string,
    inputs: unknown,
    work: () => Promise<T>,
    maxAgeMs: number = CACHE_MS,
  ): Promise<T> {
    const hash = hashOf(inputs);
    const last = this.cache.get(key);
    if (last?.hash === hash && Date.now() - last.at < maxAgeMs) {
      return last.result as T;
    }
    const at = Date.now();
    const result = await work();
    this.cache.set(key, { hash, at, result });
    return result;
  }

  invalidate(key: string): void {
    this.cache.delete(key);
  }

  /** A feature's own state for this cluster, such as a watch. It is made on first use, and may have the methods `onTenantStop` and `onClose`. */
  state<State extends object>(Type: StateType<State>): State {
    const state = this.states.get(Type) ?? new Type(this);
    this.states.set(Type, state);
    return state as State;
  }

  /** Asks for a reconcile on the tenant's behalf, at a bounded rate. */
  wakeSoon(): void {
    if (this.delayedWake) {
      return;
    }
    const delayMs = this.wakes.spend(1);
    if (delayMs === 0) {
      this.wake();
      return;
    }
    this.wakeIn(delayMs);
  }

  /** Asks for a reconcile after a delay, unless one has been asked for. */
  wakeIn(delayMs: number): void {
    this.delayedWake ??= setTimeout(() => {
      this.delayedWake = undefined;
      this.wake();
    }, delayMs);
  }

  /** Drops all that is known of a tenant that stops, so that everything is checked again when it starts. */
  forgetTenant(): void {
    this.cache.clear();
    this.states.forEach(state => state.onTenantStop?.());
    clearTimeout(this.delayedWake);
    this.delayedWake = undefined;
  }

  close(): void {
    this.tasks.cancelAll();
    this.states.forEach(state => state.onClose?.());
    this.forgetTenant();
  }
}
