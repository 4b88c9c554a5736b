import type { DistributionsConfig } from '../config/distributionsSchema';

const KEYS = ['tunnelServer', 'tunnelAgent', 'busybox'] as const;

/**
 * Adds the tunnel's images to versions that were stored before there was a tunnel. They come from the same version on
 * offer, or else from the default one. The public ones would keep a server from starting on a host that needs a mirror.
 */
export function withTunnelImages<
  Stored extends { distributions?: DistributionsConfig },
>(stored: Stored, offer: DistributionsConfig): Stored {
  const { distributions } = stored;
  const offered = offer.kubernetes.versions;
  if (!distributions || offered.length === 0) {
    return stored;
  }
  const versions = distributions.kubernetes.versions.map(
    ({ version, images }) => {
      const source =
        offered.find(each => each.version === version) ?? offered[0];
      const added = KEYS.filter(key => source.images[key]).map(key => [
        key,
        source.images[key],
      ]);
      return { version, images: { ...Object.fromEntries(added), ...images } };
    },
  );
  return {
    ...stored,
    distributions: { ...distributions, kubernetes: { versions } },
  };
}
