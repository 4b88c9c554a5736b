import { interrupted } from '../system/interrupts.ts';
import { messageOf, writeNow, type Write } from '../system/output.ts';
import type { FileResult } from './fileResults.ts';
import type { JestRun } from './runJest.ts';
import {
  formatTally,
  mergeReports,
  oneCheck,
  sum,
  tallyJest,
  type Tally,
} from './Tally.ts';

export type Check = (write: Write) => Promise<Tally | JestRun>;

/** One part of `./dev test`. Its checks may run side by side, and beside those of other parts. */
export class Part {
  readonly name: string;
  /** The titles of the checks that have failed. */
  readonly failures: string[] = [];
  readonly #tallies: Tally[] = [];
  readonly #jestRuns: JestRun[] = [];
  readonly #isLive: boolean;
  #startedAt?: number;
  #endedAt?: number;

  /** A live part shows its output as it comes. Any other shows a check's output in one piece, when the check ends. */
  constructor(name: string, isLive: boolean) {
    this.name = name;
    this.#isLive = isLive;
  }

  /** Never rejects: an error counts as a failure. */
  async run(check: Check, detail?: string): Promise<void> {
    const title = detail ? `${this.name}: ${detail}` : this.name;
    const pieces: string[] = [];
    const write: Write = this.#isLive ? writeNow : text => pieces.push(text);
    this.#startedAt ??= Date.now();
    write(`\n== ${title}\n`);
    const result = await check(write).catch(error => {
      write(`${messageOf(error)}\n`);
      return oneCheck(false);
    });
    this.#endedAt = Date.now();
    if ('exitCode' in result) {
      this.#jestRuns.push(result);
    } else {
      this.#tallies.push(result);
    }
    if ('exitCode' in result ? result.exitCode : result.failed) {
      this.failures.push(title);
    }
    if (!interrupted.aborted) {
      writeNow(pieces.join(''));
    }
  }

  files(): FileResult[] {
    return this.#jestRuns.flatMap(({ report }) => report.testResults);
  }

  /** Jest's runs are judged as one, since a filter may leave some of them without a test. */
  tally(): Tally {
    const runs = this.#jestRuns;
    if (runs.length === 0) {
      return this.#tallies.length > 0 ? sum(this.#tallies) : oneCheck(false);
    }
    const report = mergeReports(runs.map(run => run.report));
    const judged = runs.find(({ exitCode }) => exitCode !== 0) ?? runs[0];
    return sum([...this.#tallies, tallyJest(report, judged)]);
  }

  summary(): string {
    const ms = (this.#endedAt ?? 0) - (this.#startedAt ?? 0);
    const seconds = Math.round(ms / 1000);
    return `${this.name.padEnd(10)} ${formatTally(
      this.tally(),
    )} (${seconds} s)`;
  }
}
