import {
  admin,
  createReadyCluster,
  hostKubectl,
  restartBackend,
  uniqueName,
} from '../harness';
import { waitForReason } from '../support/status';
import { ControlPlane } from './ControlPlane';

const FIXED_CLASS = uniqueName();

beforeAll(() =>
  restartBackend({
    config: {
      edgeCluster: { profiles: { fixed: { storageClassName: FIXED_CLASS } } },
    },
  }),
);

describe('a storage class whose volumes cannot grow', () => {
  const input = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: FIXED_CLASS },
    provisioner: 'sandbox.edgecluster.dev/local-folder',
  };

  afterAll(() => hostKubectl(['delete', '--filename=-'], { input }));

  it('is named, while the cluster serves on, and the size can be taken back', async () => {
    await hostKubectl(['create', '--filename=-'], { input });
    const plane = new ControlPlane(
      await createReadyCluster({ profile: 'fixed' }),
    );
    const pods = await plane.pods();

    await admin.updateCluster(plane.name, { storage: { size: '3Gi' } });

    const { status } = await waitForReason(plane.name, 'VolumeNotExpandable');
    expect(status.message).toContain('Set storage.size back to 2Gi');
    await plane.change({ storage: { size: '2Gi' } });
    expect(await plane.pods()).toEqual(pods);
  });
});
