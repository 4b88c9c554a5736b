// Claims' data, running pods and bookmarked URLs are found by these names, so layout 1 can never change them.
import stored from './__fixtures__/layout-1.json';
import { hostLabels } from './names.ts';
import { hostRoutes } from './network/hostRoutes.ts';
import { volumeNameOf } from './storage/claimRefusals.ts';
import { twinKeyOf } from './storage/volumes.ts';
import { isTwinOf, twinMetadata } from './twins.ts';

const { config, claim, twin, volume, labels, ingress, hostname } = stored;

it("finds a claim's twin and volume again", () => {
  expect(twinMetadata({ config }, claim)).toEqual(twin);
  expect(isTwinOf({ metadata: twin }, claim)).toBe(true);
  expect(volumeNameOf(claim)).toBe(volume.metadata.name);
  expect(twinKeyOf(volume)).toBe(twin.name);
});

it('gives a pod the same labels', () => {
  expect(hostLabels('shop', labels.own)).toEqual(labels.onHost);
});

it('gives an Ingress the same hostname', () => {
  const [route] = hostRoutes({ config }, config.gateway, ingress);

  expect(route.spec.hostnames).toEqual([hostname]);
});
