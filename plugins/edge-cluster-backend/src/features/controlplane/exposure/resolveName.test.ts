import { chooseAddresses } from './resolveName';

it.each([
  ['takes every answer at first', [], ['b', 'a'], ['a', 'b']],
  [
    'keeps its choice while it is an answer',
    ['b', 'a'],
    ['a', 'b', 'c'],
    ['b', 'a'],
  ],
  [
    'turns to another address that is covered',
    ['a', 'b'],
    ['b', 'c'],
    ['b', 'a'],
  ],
  ['starts anew once none is left', ['a', 'b'], ['d', 'c'], ['c', 'd']],
  ['keeps all through a failed lookup', ['a', 'b'], [], ['a', 'b']],
])('%s', (_, covered, answers, chosen) => {
  expect(chooseAddresses(covered, answers)).toEqual(chosen);
});
