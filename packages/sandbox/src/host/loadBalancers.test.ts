import { manualLoadBalancers } from './addresses.ts';
import { needsAddress, nextAddress, type Service } from './loadBalancers.ts';

const service: Service = {
  metadata: { name: 'api', uid: '1', resourceVersion: '1' },
  spec: { type: 'LoadBalancer' },
  status: { loadBalancer: {} },
};

describe('needsAddress', () => {
  const annotations = {
    [manualLoadBalancers.annotation]: manualLoadBalancers.value,
  };

  it('holds for a new LoadBalancer', () =>
    expect(needsAddress(service)).toBe(true));

  it.each<Partial<Service>>([
    { spec: { type: 'NodePort' } },
    { spec: { type: 'LoadBalancer', loadBalancerClass: 'example.com/other' } },
    { metadata: { ...service.metadata, annotations } },
    { status: { loadBalancer: { ingress: [{ ip: '10.200.2.1' }] } } },
  ])('does not hold with %j', change =>
    expect(needsAddress({ ...service, ...change })).toBe(false),
  );
});

describe('nextAddress', () => {
  const range = '10.200.1.0/24';

  it('takes the first free address after the last, and wraps round', () => {
    expect(nextAddress(range, new Set())).toBe('10.200.1.1');
    expect(nextAddress(range, new Set(['10.200.1.6']), '10.200.1.5')).toBe(
      '10.200.1.7',
    );
    expect(nextAddress(range, new Set(['10.200.1.1']), '10.200.1.254')).toBe(
      '10.200.1.2',
    );
  });

  it('gives none when all are taken', () => {
    const all = Array.from(
      { length: 254 },
      (_, index) => `10.200.1.${index + 1}`,
    );
    expect(nextAddress(range, new Set(all))).toBeUndefined();
  });
});
