import { serializeError } from '@backstage/errors';
import type { Host } from '../hosts/Host';
import { onHost } from './hostErrors';

const host = { name: 'east', clusters: {} } as Host;

it('answers a failed call with a 503 whose cause stays out of the answer', async () => {
  const cause = new Error('read ECONNRESET');
  const error = await onHost(host, Promise.reject(cause)).catch(e => e);
  expect(error).toMatchObject({
    name: 'ServiceUnavailableError',
    message: 'The host "east" cannot be used: read ECONNRESET',
  });
  expect(error.cause).toBe(cause);
  expect(serializeError(error)).not.toHaveProperty('cause');
});

it('does not blame the host for a bug', async () => {
  const bug = new TypeError('spec is not iterable');
  await expect(onHost(host, Promise.reject(bug))).rejects.toBe(bug);
});
