import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { containerdConfig } from '../common/containerd.ts';
import { readText } from '../common/files.ts';
import { kubeletSettings } from '../common/kubelet.ts';
import { hostAddresses } from '../host/addresses.ts';
import { kubernetesImages, pauseImage, standInImage } from '../images/names.ts';
import { standInDir } from '../k3s/imageLayout.ts';
import { confinementEnv } from '../machine/confinementEnv.ts';
import { cloudInitDir } from '../programs/installCloudInit.ts';
import { standInVersion } from '../programs/versions.ts';
import { sourceDir } from '../sourceDir.ts';
import { devicesNamespace } from './devicesNamespace.ts';

export const filesDir = '/etc/device';

/** Every device behind NAT has this address. */
export const lanAddress = '192.168.1.10';

export interface DeviceOptions {
  /** That of its Kubernetes programs, such as 1.33.4. */
  version: string;
  /** Whether it has a router of its own, which lets nothing in. */
  behindNat: boolean;
}

/** On a volume, since containerd's overlays cannot stand on the container's own. */
const diskFolders = {
  containerd: '/var/lib/containerd',
  k3s: '/var/lib/rancher',
  kubelet: '/var/lib/kubelet',
  log: '/var/log',
  'stand-in': standInDir,
};

// With no request a device would get almost no time on a busy machine.
const resources = { requests: { cpu: '100m' } };

// What the k3s installer would download.
const copyStandIn = `cd ${standInDir}
mkdir -p /disk/stand-in/bin
cp -r main.cjs images /bin/k3s /disk/stand-in
[ ! -d lib ] || cp -r lib /disk/stand-in
cp -r /lib /disk/stand-in/system-lib
cp bin/node bin/kube-proxy /disk/stand-in/bin`;

function deviceFiles(version: string): Record<string, string> {
  const scriptsDir = join(sourceDir, 'devices/root');
  return {
    ...Object.fromEntries(
      readdirSync(scriptsDir).map(name => [
        name,
        readText(join(scriptsDir, name)),
      ]),
    ),
    'confine.sh': readText(join(sourceDir, 'machine/confine.sh')),
    'k3s-version': standInVersion(version),
    'containerd.toml': containerdConfig({
      root: diskFolders.containerd,
      state: '/run/containerd',
      pauseImage,
      cniBinDir: '/opt/cni/bin',
      cniConfigDir: '/etc/cni/net.d',
    }),
    // For k3s only. kubeadm takes its settings from the cluster.
    'kubelet.json': JSON.stringify({
      apiVersion: 'kubelet.config.k8s.io/v1beta1',
      kind: 'KubeletConfiguration',
      ...kubeletSettings,
    }),
  };
}

function podSpec(
  { version, behindNat }: DeviceOptions,
  files: string,
  cacheDir: string,
): object {
  // kubeadm's preflight reads the kernel's configuration there, unless /proc has it.
  const boot = ['/boot'].filter(path => existsSync(path));
  return {
    // Once off, as after a stop of the sandbox, it stays off.
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 1,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    dnsPolicy: 'None',
    dnsConfig: { nameservers: [hostAddresses.default.nodeAddress] },
    initContainers: [
      {
        name: 'stand-in',
        image: standInImage(version),
        command: ['sh', '-ec', copyStandIn],
        resources,
        volumeMounts: [{ name: 'disk', mountPath: '/disk' }],
      },
    ],
    containers: [
      {
        name: 'device',
        image: kubernetesImages(version).worker,
        command: ['unshare', '--cgroup', 'bash', `${filesDir}/boot.sh`],
        env: Object.entries({
          ...confinementEnv(),
          LAN_ADDRESS: behindNat ? lanAddress : '',
        }).map(([name, value]) => ({
          name,
          value,
        })),
        resources,
        securityContext: { privileged: true },
        volumeMounts: [
          { name: 'files', mountPath: filesDir },
          { name: 'cloud-init', mountPath: '/opt/cloud-init', readOnly: true },
          ...boot.map(mountPath => ({
            name: 'boot',
            mountPath,
            readOnly: true,
          })),
          ...Object.entries(diskFolders).map(([subPath, mountPath]) => ({
            name: 'disk',
            subPath,
            mountPath,
          })),
        ],
        startupProbe: {
          exec: { command: ['test', '-e', '/run/booted'] },
          periodSeconds: 1,
          failureThreshold: 120,
        },
      },
    ],
    volumes: [
      { name: 'files', configMap: { name: files } },
      { name: 'disk', emptyDir: {} },
      { name: 'cloud-init', hostPath: { path: cloudInitDir(cacheDir) } },
      ...boot.map(path => ({ name: 'boot', hostPath: { path } })),
    ],
  };
}

/** A device is a privileged pod on the host, outside every tenant's namespace. */
export function deviceObjects(
  name: string,
  options: DeviceOptions,
  cacheDir: string,
): object[] {
  const data = deviceFiles(options.version);
  // The name follows the content, so that no script changes under a running device.
  const hash = createHash('sha256').update(JSON.stringify(data)).digest('hex');
  const files = `device-${hash.slice(0, 12)}`;
  const namespace = devicesNamespace;
  return [
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: files, namespace },
      data,
    },
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, namespace },
      spec: podSpec(options, files, cacheDir),
    },
  ];
}
