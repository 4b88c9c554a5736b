import { testSettings } from '../../../__testUtils__/testSettings';
import { downloadsOf, nextVersion } from './planUpgrade';

const K3S = { distribution: 'k3s', version: 'v1.36.6+k3s1' } as const;
const KUBERNETES = { distribution: 'kubernetes', version: 'v1.36.6' } as const;
const RELEASE =
  'https://github.com/k3s-io/k3s/releases/download/v1.36.6%2Bk3s1';
const sha256 = 'a'.repeat(64);

describe('nextVersion', () => {
  const versions = ['v1.36.6', 'v1.35.9', 'v1.35.10'].map(version => ({
    version,
  }));
  const settings = testSettings({
    distributions: { kubernetes: { versions } },
  });

  it.each([
    ['v1.36.1', 'v1.36.6'],
    ['v1.35.0', 'v1.36.6'],
    ['v1.34.3', 'v1.35.10'],
  ])('goes from %s to %s', (from, next) => {
    expect(nextVersion(settings, KUBERNETES, from)).toBe(next);
  });

  it('skips no minor version', () => {
    expect(() => nextVersion(settings, KUBERNETES, 'v1.33.4')).toThrow(
      'no v1.34 is on offer',
    );
  });
});

describe('downloadsOf', () => {
  it.each([
    ['amd64', 'k3s'],
    ['arm64', 'k3s-arm64'],
    ['arm', 'k3s-armhf'],
  ])("follows k3s's releases for %s", (architecture, file) => {
    expect(downloadsOf(testSettings(), K3S, architecture)).toMatchObject([
      {
        url: `${RELEASE}/${file}`,
        digest: `${RELEASE}/sha256sum-${architecture}.txt`,
      },
    ]);
  });

  it("follows Kubernetes' releases, and prefers a pinned digest", () => {
    const folder = 'v1.36.6/bin/linux/amd64';
    const digests = [{ file: `${folder}/kubelet`, sha256 }];
    const settings = testSettings({ deviceUpgrades: { digests } });

    expect(downloadsOf(settings, KUBERNETES, 'amd64')).toMatchObject([
      { digest: `https://dl.k8s.io/release/${folder}/kubeadm.sha256` },
      { url: `https://dl.k8s.io/release/${folder}/kubelet`, digest: sha256 },
    ]);
  });

  it('takes a file over plain HTTP only if its digest is pinned', () => {
    const settings = testSettings({
      deviceUpgrades: {
        mirrors: { k3s: 'HTTP://mirror.invalid/k3s/' },
        digests: [{ file: 'v1.36.6+k3s1/k3s', sha256 }],
      },
    });

    expect(downloadsOf(settings, K3S, 'amd64')).toMatchObject([
      { url: 'http://mirror.invalid/k3s/v1.36.6%2Bk3s1/k3s', digest: sha256 },
    ]);
    expect(() => downloadsOf(settings, K3S, 'arm64')).toThrow(
      'add v1.36.6+k3s1/k3s-arm64 to deviceUpgrades.digests',
    );
  });

  it.each(['riscv64', '../amd64', ''])('refuses the architecture %j', name => {
    expect(() => downloadsOf(testSettings(), KUBERNETES, name)).toThrow(
      'has no release',
    );
  });
});

it.each([
  [{ mirrors: { k3s: 'https://me:secret@mirror.invalid' } }, 'no credentials'],
  [{ mirrors: { k3s: 'ftp://mirror.invalid' } }, 'https or http'],
  [{ digests: [{ file: 'kubelet', sha256 }] }, 'a path under the mirror'],
  [{ digests: [{ file: 'v1.36.6+k3s1/k3s', sha256: 'abc' }] }, '64 lower-case'],
])('refuses the config %j', (deviceUpgrades, cause) => {
  expect(() => testSettings({ deviceUpgrades })).toThrow(cause);
});
