import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { parse } from 'yaml';
import { addonCatalogSchema } from '../../config/addonSchema';
import { presetSchema } from '../../config/presetSchema';

const manager = { name: 'cloud-node-manager', image: 'example.com/cloud:v1' };
const autoscaler = {
  ...manager,
  name: 'cluster-autoscaler',
  cloudProvider: 'azure',
};
const scratch = { mountPath: '/tmp', emptyDir: true };

it.each<[object, RegExp]>([
  [{ name: 'rancher' }, /name: /],
  [{ name: 'portainer', image: 'x' }, /image/],
  [{ name: 'portainer', version: '^1' }, /version: must be one exact version/],
  [
    { name: 'edge-core', repository: { url: 'https://a:b@example.com' } },
    /repository\.url: must hold no credentials/,
  ],
  [{ name: 'cloud-controller-manager' }, /image: /],
  [{ ...manager, nodeGroups: [] }, /nodeGroups/],
  [{ ...manager, env: { 'A=B': 'c' } }, /env\.A=B: /],
  [{ ...manager, secrets: { Cloud: {} } }, /secrets\.Cloud: /],
  [
    { ...manager, configMaps: { cloud: { 'a/b': '' } } },
    /configMaps\.cloud\.a\/b: /,
  ],
  [{ ...manager, volumes: [{ mountPath: '/a' }] }, /needs exactly one of/],
  [
    { ...manager, volumes: [{ ...scratch, secret: 'a' }] },
    /needs exactly one of/,
  ],
  [
    { ...manager, volumes: [{ ...scratch, mountPath: 'tmp' }] },
    /mountPath: must be an absolute path/,
  ],
  [{ ...manager, volumes: [scratch, scratch] }, /their own mountPath/],
  [{ ...autoscaler, cloudProvider: undefined }, /cloudProvider: /],
  [
    { ...autoscaler, nodeGroups: [{ name: 'a', min: 3, max: 2 }] },
    /max: must be at least min/,
  ],
])('refuses %j', (config, message) => {
  expect(() => parseInput(presetSchema, config, 'preset')).toThrow(message);
});

it("takes the manual's samples, which show every preset", () => {
  const manual = readFileSync(
    resolve(__dirname, '../../../../../docs/addons.md'),
    'utf8',
  );
  const samples = [...manual.matchAll(/```yaml\n([^`]*preset:[^`]*)```/g)].map(
    ([, text]) => parse(text).edgeCluster.addons,
  );
  const catalog = addonCatalogSchema.parse(Object.assign({}, ...samples));
  expect(Object.values(catalog).map(({ preset }) => preset?.name)).toEqual([
    'portainer',
    'edge-core',
    'cloud-controller-manager',
    'cloud-node-manager',
    'cluster-autoscaler',
  ]);
});
