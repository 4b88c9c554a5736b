import type { ImageArchive } from '../common/containerd.ts';
import { Programs } from '../programs/Programs.ts';
import { kubernetesVersions } from '../programs/versions.ts';
import type { Log } from '../types.ts';
import { flannelCniSpec, flannelSpec } from './flannelSpecs.ts';
import { ImageBuilder } from './ImageBuilder.ts';
import type { ImageSpec } from './ImageSpec.ts';
import {
  controlPlaneSpecs,
  coreDnsSpec,
  etcdSpec,
  firstEtcdSpec,
  helmSpec,
  konnectivitySpec,
  kustomizeSpec,
  kubeProxySpec,
  localPathSpec,
  nodeJsSpec,
  nodeSpec,
  pauseSpec,
  traefikSpec,
  workloadSpec,
} from './specs.ts';
import { standInSpec } from './standInSpec.ts';

/** Builds whichever images the cache lacks, and gives those that the host must hold. */
export async function buildImages(
  cacheDir: string,
  log: Log,
): Promise<ImageArchive[]> {
  const programs = new Programs(cacheDir);
  const builder = new ImageBuilder(cacheDir, log);
  const build = (specs: ImageSpec[]): Promise<ImageArchive[]> =>
    Promise.all(specs.map(spec => builder.build(spec)));

  const [pause, workload, coreDns, localPath, ...network] = await build([
    pauseSpec(programs),
    await workloadSpec(programs),
    coreDnsSpec(programs),
    localPathSpec(programs),
    await flannelSpec(programs),
    await flannelCniSpec(programs),
    konnectivitySpec(programs, 'proxy-agent'),
  ]);
  const carried = [pause, workload, coreDns, localPath];
  const archives = [
    pause,
    workload,
    coreDns,
    ...(await build([
      etcdSpec(programs),
      firstEtcdSpec(programs),
      await helmSpec(programs),
      await kustomizeSpec(programs),
      await nodeJsSpec(programs),
      traefikSpec(programs),
      konnectivitySpec(programs, 'proxy-server'),
    ])),
  ];
  // A device that is behind its cluster runs the cluster's kube-proxy, so a node also carries the newer ones.
  const kubeProxies: ImageArchive[] = [];
  for (const version of kubernetesVersions) {
    kubeProxies.push(await builder.build(kubeProxySpec(programs, version)));
    archives.push(
      ...(await build([
        ...controlPlaneSpecs(programs, version),
        nodeSpec(programs, version, [...carried, ...kubeProxies, ...network]),
        await standInSpec(programs, version, carried),
      ])),
    );
  }
  return archives;
}
