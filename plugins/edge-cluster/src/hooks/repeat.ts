/**
 * Runs `tick` now, and again after the pause that it gives, or not by itself if it gives none.
 * Runs never overlap, and wait while the page is hidden.
 * @returns Asks for a run at once. Any number of calls during a run make one more after it.
 */
export function repeat(
  tick: () => Promise<number | undefined>,
  signal: AbortSignal,
): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let running = false;
  let due = false;

  async function run(): Promise<void> {
    clearTimeout(timer);
    running = true;
    due = false;
    const pauseMs = await tick();
    running = false;
    if (pauseMs !== undefined && !signal.aborted) {
      timer = setTimeout(request, pauseMs);
    }
    runIfDue();
  }

  function runIfDue(): void {
    if (due && !running && !document.hidden && !signal.aborted) {
      run();
    }
  }

  function request(): void {
    due = true;
    runIfDue();
  }

  document.addEventListener('visibilitychange', runIfDue);
  signal.addEventListener('abort', () => {
    clearTimeout(timer);
    document.removeEventListener('visibilitychange', runIfDue);
  });
  run();
  return request;
}
