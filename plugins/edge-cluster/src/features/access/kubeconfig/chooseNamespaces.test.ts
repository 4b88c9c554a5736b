import { chooseNamespaces } from './chooseNamespaces';

describe('chooseNamespaces', () => {
  it.each([
    ['admin', 'left over', {}],
    ['view', ' ', {}],
    ['view', 'kube-system', { namespaces: ['kube-system'] }],
    ['edit', ' a,b  a, ', { namespaces: ['a', 'b'] }],
    ['edit', '', { problem: 'required' }],
    ['edit', 'a, kube-system', { problem: 'system' }],
    ['view', 'a;$(b)', { problem: 'invalid' }],
  ] as const)('reads, for %s, the text %j', (role, text, choice) => {
    expect(chooseNamespaces({ role }, { text, unticked: [] })).toEqual(choice);
  });

  it.each([
    [[], { namespaces: ['a', 'b'] }],
    [['a', 'gone'], { namespaces: ['b'] }],
    [['a', 'b'], { problem: 'required' }],
  ])('keeps to those on offer, less %j', (unticked, choice) => {
    expect(
      chooseNamespaces(
        { role: 'view', namespaces: ['a', 'b'] },
        { text: 'c', unticked },
      ),
    ).toEqual(choice);
  });
});
