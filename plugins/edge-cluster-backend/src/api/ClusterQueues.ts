import { TooManyRequestsError } from '../util/httpErrors';

/** docs/limits.md states this. */
const MAX_QUEUED_REQUESTS = 32;

/** Runs the writes of one kind to each cluster one at a time. In parallel they would conflict, and flood the host with retries. */
export class ClusterQueues {
  private readonly queues = new Map<
    string,
    { last: Promise<unknown>; length: number }
  >();

  async inTurn<T>(cluster: string, work: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(cluster) ?? {
      last: Promise.resolve(),
      length: 0,
    };
    if (queue.length >= MAX_QUEUED_REQUESTS) {
      throw new TooManyRequestsError(
        `${MAX_QUEUED_REQUESTS} such requests for the cluster "${cluster}" are waiting their turn. Try again in a moment.`,
      );
    }
    const turn = queue.last.then(work, work);
    queue.last = turn;
    queue.length++;
    this.queues.set(cluster, queue);
    try {
      return await turn;
    } finally {
      if (--queue.length === 0) {
        this.queues.delete(cluster);
      }
    }
  }
}
