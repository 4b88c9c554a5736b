import fc from 'fast-check';
import { mayHaveWorkers, normalizeOwner, normalizeSystem } from './entityRefs';

describe('normalizeOwner', () => {
  it.each([
    ['retail', 'group:default/retail'],
    ['north/retail', 'group:north/retail'],
    ['user:ada', 'user:default/ada'],
    ['User:Default/Ada.L_1', 'user:default/ada.l_1'],
    ['group:default/retail', 'group:default/retail'],
  ])('turns %s into %s', (owner, ref) => {
    expect(normalizeOwner(owner)).toBe(ref);
  });

  it.each([
    ...['', '*', 'group:', ':retail', '/retail', 'a/b/c', 'two words'],
    ...['component:default/tills', 'group:no_good/retail', 'a'.repeat(64)],
  ])('refuses %j', owner => {
    expect(normalizeOwner(owner)).toBeUndefined();
  });

  it('gives nothing, or a plain reference that it leaves as it is', () => {
    const unit = fc.constantFrom(...'aaaZ1._-/:, \n"İ', 'user:', 'Group:');
    const refs = fc
      .sample(fc.string({ unit, maxLength: 5 }), { seed: 1, numRuns: 2_000 })
      .flatMap(text => normalizeOwner(text) ?? []);
    expect(refs.length).toBeGreaterThan(100);
    for (const ref of refs) {
      expect(ref).toMatch(/^(user|group):[a-z0-9-]+\/[a-z0-9._-]+$/);
      expect(normalizeOwner(ref)).toBe(ref);
    }
  });
});

describe('normalizeSystem', () => {
  it.each([
    ['tills', 'system:default/tills'],
    ['System:North/Tills', 'system:north/tills'],
    ['group:default/tills', undefined],
    ['', undefined],
  ])('turns %j into %s', (system, ref) => {
    expect(normalizeSystem(system)).toBe(ref);
  });
});

describe('mayHaveWorkers', () => {
  it.each([
    [[], 'retail', false],
    [['*'], 'user:ada', true],
    [['group:default/ops', 'group:default/retail'], 'Retail', true],
    [['group:default/retail'], 'user:retail', false],
    [['group:default/retail'], 'north/retail', false],
    [['group:default/retail'], '*', false],
  ])('with %j allowed, answers %s with %s', (allowed, owner, answer) => {
    expect(mayHaveWorkers(allowed, owner)).toBe(answer);
  });
});
