import { CONFLICT, retryOnConflict } from './retryOnConflict';

it('repeats an attempt that meets a conflict, and takes undefined as a result', async () => {
  const attempt = jest.fn().mockResolvedValueOnce(CONFLICT);
  expect(await retryOnConflict('store', attempt)).toBeUndefined();
  expect(attempt).toHaveBeenCalledTimes(2);
});

it('gives up with a 409 if the conflicts go on', async () => {
  await expect(
    retryOnConflict('store', async () => CONFLICT),
  ).rejects.toMatchObject({
    name: 'ConflictError',
    message: 'The cluster "store" keeps changing. Try again.',
  });
});
