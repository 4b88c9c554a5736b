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
