import { cpus } from 'node:os';

/** A job needs this long to show in the load. */
const WINDOW_MS = 4_000;

interface Sample {
  at: number;
  idle: number;
  total: number;
}

function sample(): Sample {
  const times = cpus().map(cpu => cpu.times);
  return {
    at: Date.now(),
    idle: times.reduce((sum, { idle }) => sum + idle, 0),
    total: times.flatMap(Object.values).reduce((sum, ms) => sum + ms, 0),
  };
}

/** Lets one more job start only after the machine has had CPU to spare for some seconds. */
export class CpuGate {
  #samples: Sample[] = [];

  /** Discards the load from before a job's start. */
  noteStart(): void {
    this.#samples = [];
  }

  /** The mean number of idle cores of late. It is 0 until the gate has been asked for a whole window. */
  idleCores(): number {
    const now = sample();
    const isOld = ({ at }: Sample): boolean => now.at - at >= WINDOW_MS;
    const [first] = this.#samples.filter(isOld).slice(-1);
    this.#samples = [
      ...this.#samples.filter(each => each === first || !isOld(each)),
      now,
    ];
    return first
      ? (cpus().length * (now.idle - first.idle)) / (now.total - first.total)
      : 0;
  }
}
