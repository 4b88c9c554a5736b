import { setTimeout as sleep } from 'node:timers/promises';
import type { DevEnv } from '../stack/devEnv.ts';
import { interrupted } from '../system/interrupts.ts';

/** Calls the running stack as its admin. `path` starts after `/api`. A refusal throws its message. */
export async function callBackstage<Answer>(
  { backendUrl, serviceToken }: DevEnv,
  method: string,
  path: string,
  body?: object,
): Promise<Answer> {
  const response = await fetch(`${backendUrl}/api${path}`, {
    method,
    headers: {
      Authorization: `Bearer ${serviceToken}`,
      'Content-Type': 'application/json',
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(120_000),
  });
  const answer = (await response.json()) as Answer & {
    error?: { message: string };
  };
  if (!response.ok) {
    throw new Error(answer.error?.message ?? `HTTP ${response.status}`);
  }
  return answer;
}

/** Repeats `look` until it gives a result. It throws to give up. */
export async function poll<Result>(
  what: string,
  minutes: number,
  look: () => Promise<Result | undefined>,
): Promise<Result> {
  const deadline = Date.now() + minutes * 60_000;
  while (Date.now() < deadline) {
    const result = await look();
    if (result !== undefined) {
      return result;
    }
    await sleep(500, undefined, { signal: interrupted });
  }
  throw new Error(`Waited ${minutes} minutes for ${what}`);
}
