import fc from 'fast-check';
import { TARGETS } from './targets';

/** Runs as a program, so that its parent can cap its memory and end it. Prints how many inputs were taken and refused. */
async function fuzz(name: string, seed: number, runs: number): Promise<void> {
  const target = TARGETS[name]();
  const counts = { accepted: 0, refused: 0 };
  const { counterexample, errorInstance } = await fc.check(
    fc.asyncProperty(target.inputs, async input => {
      counts[(await target.accepts(input)) ? 'accepted' : 'refused']++;
    }),
    { seed, numRuns: runs, endOnFailure: true },
  );
  if (counterexample) {
    const start = JSON.stringify(counterexample[0].slice(0, 1_000));
    throw new Error(`Seed ${seed} fails on the input that starts ${start}`, {
      cause: errorInstance,
    });
  }
  process.stdout.write(JSON.stringify(counts));
}

const [name, seed, runs] = process.argv.slice(2);
void fuzz(name, Number(seed), Number(runs));
