import type { DEPLOY_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { ReleaseService } from './helm/ReleaseService';
import type { ManifestService } from './manifests/ManifestService';

interface Services {
  manifests: ManifestService;
  releases: ReleaseService;
}

export function deployHandlers({
  manifests,
  releases,
}: Services): Handlers<typeof DEPLOY_ROUTES> {
  return {
    applyManifests: ({ caller, name, body, options }) =>
      manifests.apply(caller, name, body, options),
    listReleases: ({ caller, name, query }) =>
      releases.list(caller, name, query),
    installRelease: ({ caller, name, namespace, release, body, options }) =>
      releases.install(
        caller,
        name,
        { namespace, name: release },
        { body, ...options },
      ),
    getRelease: ({ caller, name, namespace, release }) =>
      releases.get(caller, name, { namespace, name: release }),
    uninstallRelease: ({ caller, name, namespace, release }) =>
      releases.uninstall(caller, name, { namespace, name: release }),
  };
}
