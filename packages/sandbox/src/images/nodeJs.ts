import { standInDir } from '../k3s/imageLayout.ts';
import { kubernetesVersions } from '../programs/versions.ts';
import { standInImage } from './names.ts';

/** For a test that needs a server of its own on the host, since nothing in the sandbox can call the machine. */
export const nodeJs = {
  image: standInImage(kubernetesVersions[0]),
  program: `${standInDir}/bin/node`,
};
