import { mockServices } from '@backstage/backend-test-utils';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { testSettings } from '../__testUtils__/testSettings';
import { GroupTree } from './GroupTree';

const ADA = 'user:default/ada';
const HAD = [ADA, 'group:default/retail'];

describe('a holder whom the catalog does not have', () => {
  const entities = [
    {
      apiVersion: 'backstage.io/v1alpha1',
      kind: 'Group',
      metadata: { name: 'retail', namespace: 'default' },
    },
  ];
  const newTree = () =>
    new GroupTree(
      catalogServiceMock({ entities }),
      mockServices.auth(),
      testSettings().access,
    );

  afterEach(() => jest.restoreAllMocks());

  it('keeps their groups for three minutes', async () => {
    const tree = newTree();
    expect(await tree.ofHolder(ADA, HAD)).toEqual(HAD);

    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3 * 60_000);

    expect(await tree.ofHolder(ADA, HAD)).toEqual([ADA]);
  });

  it('has none in a cluster that is about to open', async () => {
    expect(await newTree().ofHolder(ADA, HAD, true)).toEqual([ADA]);
  });
});
