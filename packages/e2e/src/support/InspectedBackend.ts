import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { backendPid, eventually } from '../harness';

// Where Node opens its inspector on SIGUSR1.
const TARGETS_URL = 'http://127.0.0.1:9229/json/list';
const TIMEOUT_MS = 60_000;

interface Reply {
  id?: number;
  result?: {
    result?: { value?: unknown; objectId?: string };
    objects?: { objectId: string };
    exceptionDetails?: unknown;
  };
}

export interface LoopDelay {
  medianMs: number;
  p99Ms: number;
  worstMs: number;
}

/** Looks into the running backend through Node's inspector, so that the product needs no route for it. */
export class InspectedBackend {
  static async open(): Promise<InspectedBackend> {
    const pid = backendPid();
    process.kill(pid, 'SIGUSR1');
    const [{ webSocketDebuggerUrl }] = await eventually(async () =>
      (
        await fetch(TARGETS_URL, { signal: AbortSignal.timeout(TIMEOUT_MS) })
      ).json(),
    );
    const socket = new WebSocket(webSocketDebuggerUrl);
    await once(socket, 'open', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const backend = new InspectedBackend(socket);
    if ((await backend.evaluate('process.pid')) !== pid) {
      socket.close();
      throw new Error('Another Node process has the inspector port, 9229.');
    }
    return backend;
  }

  private lastId = 0;

  private constructor(private readonly socket: WebSocket) {}

  /** In bytes, after a full collection. `live` is the heap and the buffers outside it. */
  async memory(): Promise<{ live: number; resident: number }> {
    await this.send('HeapProfiler.collectGarbage');
    const { heapUsed, external, rss } = await this.evaluate<NodeJS.MemoryUsage>(
      'process.memoryUsage()',
    );
    return { live: heapUsed + external, resident: rss };
  }

  /** Also those that do not keep the process alive, which Node's own count leaves out. */
  async timers(): Promise<number> {
    const objectGroup = 'timers';
    const prototype = await this.send('Runtime.evaluate', {
      expression: 'Object.getPrototypeOf(setTimeout(() => {}))',
      objectGroup,
    });
    const all = await this.send('Runtime.queryObjects', {
      prototypeObjectId: prototype.result?.result?.objectId,
      objectGroup,
    });
    const pending = await this.send('Runtime.callFunctionOn', {
      objectId: all.result?.objects?.objectId,
      functionDeclaration:
        'function () { return this.filter(timer => !timer._destroyed).length }',
      returnByValue: true,
    });
    await this.send('Runtime.releaseObjectGroup', { objectGroup });
    return Number(pending.result?.result?.value);
  }

  /** Throws if one closes while they are counted. */
  sockets(): number {
    const files = `/proc/${backendPid()}/fd`;
    return readdirSync(files).filter(file =>
      readlinkSync(`${files}/${file}`).startsWith('socket:'),
    ).length;
  }

  /** Seconds of processor time since it started. */
  async processorTime(): Promise<number> {
    const { user, system } = await this.evaluate<NodeJS.CpuUsage>(
      'process.cpuUsage()',
    );
    return (user + system) / 1e6;
  }

  /** How late a 10 ms timer fires while `work` runs. */
  async loopDelayDuring(work: () => Promise<unknown>): Promise<LoopDelay> {
    await this.evaluate(
      "(globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 10 })).enable()",
    );
    await work();
    const [medianMs, p99Ms, worstMs] = await this.evaluate<number[]>(
      'delays.disable(), [delays.percentile(50), delays.percentile(99), delays.max].map(ns => ns / 1e6 - 10)',
    );
    return { medianMs, p99Ms, worstMs };
  }

  /** Closes the backend's inspector port too. */
  async close(): Promise<void> {
    await this.evaluate(
      "void setTimeout(() => process.getBuiltinModule('inspector').close(), 100)",
    );
    this.socket.close();
  }

  private async evaluate<Value>(expression: string): Promise<Value> {
    const { result } = await this.send('Runtime.evaluate', {
      expression,
      returnByValue: true,
    });
    if (result?.exceptionDetails) {
      throw new Error(JSON.stringify(result.exceptionDetails));
    }
    return result?.result?.value as Value;
  }

  private async send(method: string, params: object = {}): Promise<Reply> {
    const id = ++this.lastId;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    this.socket.send(JSON.stringify({ id, method, params }));
    for (;;) {
      const [{ data }] = await once(this.socket, 'message', { signal });
      const reply: Reply = JSON.parse(data);
      if (reply.id === id) {
        return reply;
      }
    }
  }
}
