import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { parse } from 'yaml';
import { anchors, linkTargets } from './__testUtils__/markdown';
import { inRepo, PAGES, readRepoFile } from './__testUtils__/repository';

const MANUAL = PAGES.filter(page => page.startsWith('docs/'));

function relativeLinks(page: string, text: string) {
  return linkTargets(text)
    .filter(target => !/^[a-z]+:/.test(target))
    .map(target => {
      const [path, anchor] = target.split('#');
      const file = path ? posix.join(posix.dirname(page), path) : page;
      return { target, file, anchor };
    });
}

function brokenLinks(page: string, text = readRepoFile(page)) {
  return relativeLinks(page, text)
    .filter(
      ({ file, anchor }) =>
        !existsSync(inRepo(file)) ||
        (anchor !== undefined && !anchors(readRepoFile(file)).includes(anchor)),
    )
    .map(({ target }) => target);
}

it.each(PAGES)('%s has no broken link', page => {
  expect(brokenLinks(page)).toEqual([]);
});

it('links to every page from the README', () => {
  const links = relativeLinks('README.md', readRepoFile('README.md'));
  const linked = links.map(({ file }) => file);
  expect(MANUAL.filter(page => !linked.includes(page))).toEqual([]);
});

it('lists every page once in the TechDocs navigation', () => {
  type Group = Record<string, Array<Record<string, string>>>;
  const nav: Group[] = parse(readRepoFile('mkdocs.yml')).nav;
  const listed = nav
    .flatMap(group => Object.values(group).flat())
    .flatMap(entry => Object.values(entry))
    .map(file => `docs/${file}`);
  expect(listed.sort()).toEqual(MANUAL);
});

it('has no link out of docs/, because TechDocs serves only that folder', () => {
  const outside = MANUAL.flatMap(page =>
    relativeLinks(page, readRepoFile(page))
      .filter(({ file }) => !file.startsWith('docs/'))
      .map(({ target }) => `${page}: ${target}`),
  );
  expect(outside).toEqual([]);
});

it("never installs one of the plugins' packages from a registry", () => {
  const byName = /\b(add|install) +@edge-cluster\/[\w-]+(?![\w-]|@file:)/;
  expect(PAGES.filter(page => byName.test(readRepoFile(page)))).toEqual([]);
});

it('finds a missing file or heading', () => {
  const text = [
    '[a](#routes) [b](../README.md#limits) [c](https://example.com) `[d](e)`',
    '[`f`](#route) [g](../README.md#routes) ![h](images/none.png)',
    '[i]: README.md',
  ].join('\n');

  expect(brokenLinks('docs/api.md', text)).toEqual([
    '#route',
    '../README.md#routes',
    'images/none.png',
    'README.md',
  ]);
});

it('names anchors as GitHub does', () => {
  const page = "# 1. The `host`'s [DNS](a.md)\n```sh\n# no\n```\n## Up\n## Up";
  expect(anchors(page)).toEqual(['1-the-hosts-dns', 'up', 'up-1']);
});
