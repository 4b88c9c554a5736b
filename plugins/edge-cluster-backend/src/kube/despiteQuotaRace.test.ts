import { despiteQuotaRace } from './despiteQuotaRace';
import { KubeApiError, ignoreStatus } from './KubeApiError';

// As Kubernetes 1.34 words it.
const RACE = new KubeApiError(409, {
  message:
    'Operation cannot be fulfilled on resourcequotas "cluster": the object has been modified; please apply your changes to the latest version and try again',
});
const EXISTS = new KubeApiError(409, { message: 'secrets "a" already exists' });

function failingWith(...errors: Error[]): () => Promise<string> {
  return async () => {
    if (errors.length > 0) {
      throw errors.shift();
    }
    return 'stored';
  };
}

it('writes again after a race', async () => {
  expect(await despiteQuotaRace(failingWith(RACE, RACE))).toBe('stored');
});

it('passes on any other conflict', async () => {
  await expect(despiteQuotaRace(failingWith(EXISTS))).rejects.toBe(EXISTS);
});

it('gives up with an error that is not taken for an existing object', async () => {
  await expect(
    ignoreStatus(
      409,
      despiteQuotaRace(() => Promise.reject(RACE)),
    ),
  ).rejects.toThrow('too busy');
});
