import { checkFolder } from './checkFolder.ts';

describe('checkFolder', () => {
  it.each([
    ['/home/a/my work, 2027/edge', {}],
    ['/runner/edge', {}],
    ['/run/media/a/edge', { context: 'k' }],
  ])('accepts %s with %j', (root, target) => {
    expect(() => checkFolder(root, target)).not.toThrow();
  });

  it.each([
    ['/run/media/a/edge', {}, 'out of /run/'],
    ['/home/a/12:30/edge', { context: 'k' }, 'without a colon'],
  ])('refuses %s with %j', (root, target, message) => {
    expect(() => checkFolder(root, target)).toThrow(message);
  });
});
