import type { KubeObject } from '../kube/objects';
import { holderAnnotations, holderOf } from './holders';

const read = (annotations: Record<string, string>) =>
  holderOf({ metadata: { annotations } } as KubeObject);

describe('holderOf', () => {
  it.each([
    { ref: 'user:default/ada', memberships: ['group:default/a'], basis: 'b' },
    { ref: 'user:default/ada', memberships: [] },
    { ref: 'ci', basis: 'b' },
  ])('reads back %j', holder => {
    expect(read(holderAnnotations(holder))).toEqual(holder);
  });

  it.each(['', '[', '{"memberships": [1]}'])(
    'takes the grounds %j for none',
    grounds => {
      expect(read({ 'edgecluster.dev/grounds': grounds })).toEqual({ ref: '' });
    },
  );
});
