import type { WantedAddon } from '../../../model/addonCatalog';
import { hashOf } from '../../../util/json';
import type { AddonRecord } from './addonRecords';
import { newDependencies } from './newDependencies';

const WANTED = [
  { name: 'certs', dependsOn: [], ownValues: {} },
  { name: 'proxy', dependsOn: ['certs'], ownValues: {} },
  { name: 'shop', dependsOn: ['proxy'], ownValues: {} },
] as unknown as WantedAddon[];

it.each<[string, string[], Record<string, object>, string[]]>([
  ['the catalog has added them', ['shop'], { shop: {} }, ['proxy', 'certs']],
  ['one is installed', ['shop'], { shop: {}, proxy: {} }, ['certs']],
  ['the owner has just added the add-on', ['shop'], {}, []],
  ['the owner has changed its values', ['shop'], { shop: { old: 1 } }, []],
  ['the owner lists one', ['shop', 'certs'], { shop: {} }, ['proxy']],
])(
  'finds the dependencies that take turns, when %s',
  (_what, listed, installed, names) => {
    const records = new Map(
      Object.entries(installed).map(([name, values]) => [
        name,
        { installed: { ownValues: hashOf(values) } } as AddonRecord,
      ]),
    );
    expect([...newDependencies(WANTED, listed, records)]).toEqual(names);
  },
);
