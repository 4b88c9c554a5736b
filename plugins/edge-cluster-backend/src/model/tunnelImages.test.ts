import type { KubernetesVersionConfig } from '../config/distributionsSchema';
import { withTunnelImages } from './tunnelImages';

const offering = (...versions: KubernetesVersionConfig[]) => ({
  k3s: { versions: [] },
  kubernetes: { versions },
});
const OWN = { apiServer: 'mirror/api:34', busybox: 'mirror/own' };
const STORED = { distributions: offering({ version: 'v1.34.3', images: OWN }) };
const NEWER = {
  version: 'v1.36.6',
  images: {
    apiServer: 'mirror/api:36',
    tunnelServer: 'mirror/server:36',
    busybox: 'mirror/busybox',
  },
};
const SAME = { version: 'v1.34.3', images: { tunnelAgent: 'mirror/agent:34' } };

it.each([
  ['the same version', [NEWER, SAME], { tunnelAgent: 'mirror/agent:34' }],
  ['the default version', [NEWER], { tunnelServer: 'mirror/server:36' }],
  ['nowhere, if nothing is on offer', [], {}],
])("takes the tunnel's missing images from %s", (_where, offer, added) => {
  expect(withTunnelImages(STORED, offering(...offer))).toStrictEqual({
    distributions: offering({
      version: 'v1.34.3',
      images: { ...OWN, ...added },
    }),
  });
});
