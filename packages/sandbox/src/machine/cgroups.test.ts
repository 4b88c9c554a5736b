import { v1Folders } from './cgroups.ts';

describe('v1Folders', () => {
  it('nests under the current cgroup of each v1 hierarchy', () => {
    expect(
      v1Folders(
        '3:name=systemd:/user.slice\n2:cpu,cpuacct:/\n0::/user.slice\n',
        'edge-cluster-sandbox',
      ),
    ).toEqual([
      '/sys/fs/cgroup/systemd/user.slice/edge-cluster-sandbox',
      '/sys/fs/cgroup/cpu,cpuacct/edge-cluster-sandbox',
    ]);
  });
});
