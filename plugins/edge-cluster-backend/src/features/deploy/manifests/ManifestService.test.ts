import { KubeClient } from '../../../kube/KubeClient';
import { Kinds, manifest } from '../../../kube/objects';
import type { Transport } from '../../../kube/transport';
import type { PlacedObject } from './placeObjects';
import { deadline } from '../../../util/timing';
import { applyAndNote } from './ManifestService';

it('refuses an apply that runs out of time, so that no caller repeats it', async () => {
  const silent = { connection: () => new Promise(() => {}) } as Transport;
  const client = new KubeClient(silent).withSignal(deadline(10, 'time is up'));
  const object = manifest(Kinds.ConfigMap, { name: 'a' }) as PlacedObject;

  await expect(
    applyAndNote(client, [object], false, jest.fn()),
  ).rejects.toMatchObject({
    name: 'ConflictError',
    message: expect.stringContaining('time is up. None were applied'),
  });
});
