import type { Programs } from '../programs/Programs.ts';
import type { ImageSpec } from './ImageSpec.ts';
import { flannelCniImage, flannelImage } from './names.ts';
import {
  baseEntries,
  busyBoxEntries,
  iptablesEntries,
  script,
  systemPrograms,
} from './parts.ts';

/** Like flannel's image, with a stand-in as its `flanneld`. */
export async function flannelSpec(programs: Programs): Promise<ImageSpec> {
  return {
    name: flannelImage,
    entries: {
      ...baseEntries,
      ...(await busyBoxEntries(programs)),
      ...systemPrograms('/usr/bin', ['curl', 'jq']),
      ...iptablesEntries('/sbin'),
      '/opt/bin/flanneld': script('flannel/flanneld.sh'),
    },
    config: { Entrypoint: ['/opt/bin/flanneld'] },
  };
}

/** Like flannel-cni-plugin's image, with a stand-in as its `/flannel`. */
export async function flannelCniSpec(programs: Programs): Promise<ImageSpec> {
  return {
    name: flannelCniImage,
    entries: {
      ...baseEntries,
      ...(await busyBoxEntries(programs)),
      '/flannel': script('flannel/cniPlugin.sh'),
    },
    config: {},
  };
}
