/** Long work that yields wherever it can be interrupted. */
export type Sliced<T> = Generator<void, T>;

export function runAtOnce<T>(work: Sliced<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) {
      return step.value;
    }
  }
}
