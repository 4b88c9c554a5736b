import { loopbackTenants } from '../../../__testUtils__/LoopbackTenant';
import { Kinds } from '../../../kube/objects';
import { readRecords } from './addonRecords';

const tenantThat = loopbackTenants();

function configMap(name: string, objects: unknown[] = []) {
  return {
    metadata: { name: `edge-cluster-addon-${name}` },
    data: {
      record: JSON.stringify({ version: 1, name, dependsOn: [], objects }),
    },
  };
}

async function namesIn(items: unknown[]) {
  const { client } = await tenantThat(() => ({ items }));
  return [...(await readRecords(client)).keys()];
}

it('ignores records that the backend cannot have written', async () => {
  expect(
    await namesIn([
      null,
      configMap('good', [{ type: Kinds.Deployment, name: 'web' }]),
      configMap('a'.repeat(64)),
      configMap('nameless', [{ type: Kinds.Secret, name: '' }]),
      configMap('path', [
        { type: { ...Kinds.Secret, plural: '../a' }, name: 'a' },
      ]),
      { ...configMap('misplaced'), metadata: { name: 'other' } },
      { ...configMap('nonsense'), data: { record: '{' } },
    ]),
  ).toEqual(['good']);
});

it('takes at most 100', async () => {
  expect(
    await namesIn(Array.from({ length: 101 }, (_, n) => configMap(`a${n}`))),
  ).toHaveLength(100);
});
