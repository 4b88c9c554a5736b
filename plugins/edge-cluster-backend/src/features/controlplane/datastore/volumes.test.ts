import type { KubeObject } from '../../../kube/objects';
import { awaitsRemount } from './volumes';

const at = (minute: number) => new Date(Date.UTC(2027, 0, 1, 0, minute));

describe('awaitsRemount, of a volume that has grown at minute 10', () => {
  it.each([
    ['FileSystemResizePending', 0, 20, true],
    ['FileSystemResizePending', 0, 11, false],
    ['FileSystemResizePending', 15, 20, false],
    ['Resizing', 0, 20, false],
  ])('with %s and a pod of minute %i, at %i', (type, made, now, expected) => {
    const conditions = [{ type, status: 'True', lastTransitionTime: at(10) }];
    const pod = { metadata: { creationTimestamp: at(made).toISOString() } };
    expect(
      awaitsRemount({ status: { conditions } }, pod as KubeObject, +at(now)),
    ).toBe(expected);
  });
});
