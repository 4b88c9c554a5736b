import { lagOf } from './versions';

describe('lagOf', () => {
  it.each([
    ['v1.34.3', 'v1.34.3', undefined],
    ['v1.34.3', 'v1.34.3+k3s1', undefined],
    ['v1.34.10', 'v1.34.9', undefined],
    ['v1.35.0', 'v1.34.9', undefined],
    ['v1.34.9', 'v1.34.10', 'patch'],
    ['v1.34.3+k3s1', 'v1.34.3+k3s2', 'patch'],
    ['v1.33.12-eks-1', 'v1.34.3', 'minor'],
    ['v1.31.0', 'v1.34.3', 'minor'],
    ['v1.30.9', 'v1.34.3', 'unsupported'],
    ['', 'v1.34.3', undefined],
    ['custom', 'v1.34.3', undefined],
  ])('of %j behind %s is %s', (kubelet, servers, lag) => {
    expect(lagOf(kubelet, servers)).toBe(lag);
  });
});
