import { cpSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson, writeText } from '../../common/files.ts';
import { kubeProxyConntrackFlags } from '../../common/kubelet.ts';
import { writeKubeconfig } from '../../common/kubernetes.ts';
import { writePair } from '../../common/pki.ts';
import { upstreamProgram } from '../imageLayout.ts';
import { mergeArguments, splitArgument } from '../mergeArguments.ts';
import type { Options } from '../Options.ts';
import { nodeIpsOf, nodeNameOf, startPart } from '../runtime.ts';
import { containerdSocket } from './containerRuntime.ts';
import type { Membership } from './joinCluster.ts';

const dropInOfArgument = new Map([
  ['config', '10-cli-config.conf'],
  ['config-dir', '20-cli-config-dir'],
]);

/** k3s passes on neither argument. It copies what they name among its drop-ins, after its own defaults. */
function absorbConfigArguments(extra: string[], dropInDir: string): string[] {
  return extra.filter(arg => {
    const [name, source] = splitArgument(arg);
    const dropIn = dropInOfArgument.get(name);
    if (!dropIn) return true;
    rmSync(join(dropInDir, dropIn), { recursive: true, force: true });
    cpSync(realpathSync(source), join(dropInDir, dropIn), {
      recursive: true,
      dereference: true,
    });
    return false;
  });
}

function taintFrom(text: string): object {
  const [, key, value, effect] =
    /^([^=:]+)(?:=([^:]*))?:(\w+)$/.exec(text) ?? [];
  if (!key)
    throw new Error(`node-taint "${text}" is not of the form key=value:effect`);
  return { key, value, effect };
}

/** k3s swaps a link-local nameserver for a public one. A pod cannot know that its host has no such cache, so it must name the file. */
function resolvConfOf(options: Options): string {
  const named = options.text('resolv-conf');
  if (!named && process.env.KUBERNETES_SERVICE_HOST)
    throw new Error('set resolv-conf: k3s might send lookups to 8.8.8.8');
  return named ?? '/etc/resolv.conf';
}

export function startKubelet(
  options: Options,
  agentDir: string,
  membership: Membership,
): void {
  const serving = join(agentDir, 'serving-kubelet');
  writePair(serving, membership.kubeletServing);
  writeText(join(agentDir, 'server-ca.crt'), membership.api.ca ?? '');
  const dropInDir = join(agentDir, 'etc/kubelet.conf.d');
  writeJson(join(dropInDir, '00-k3s-defaults.conf'), {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: true },
      x509: {
        clientCAFile: writeText(
          join(agentDir, 'client-ca.crt'),
          membership.clientCa,
        ),
      },
    },
    authorization: { mode: 'Webhook' },
    tlsCertFile: `${serving}.crt`,
    tlsPrivateKeyFile: `${serving}.key`,
    containerRuntimeEndpoint: `unix://${containerdSocket}`,
    clusterDNS: [membership.cluster.clusterDns],
    clusterDomain: membership.cluster.clusterDomain,
    resolvConf: resolvConfOf(options),
    registerWithTaints: options.list('node-taint').map(taintFrom),
    protectKernelDefaults: options.isOn('protect-kernel-defaults'),
    evictionHard: { 'imagefs.available': '5%', 'nodefs.available': '5%' },
    failSwapOn: false,
    serializeImagePulls: false,
  });
  const defaults = {
    'config-dir': dropInDir,
    kubeconfig: writeKubeconfig(join(agentDir, 'kubelet.kubeconfig'), {
      ...membership.api,
      ...membership.kubelet,
    }),
    'hostname-override': nodeNameOf(options),
    'node-ip': nodeIpsOf(options).join(','),
    'node-labels': options.list('node-label').join(','),
    ...(membership.cluster.hasCloudController && {
      'cloud-provider': 'external',
    }),
  };
  const extra = absorbConfigArguments(options.list('kubelet-arg'), dropInDir);
  startPart(upstreamProgram('kubelet'), mergeArguments(defaults, extra));
}

export function startKubeProxy(
  options: Options,
  agentDir: string,
  { api, cluster, kubeProxy }: Membership,
): void {
  const defaults = {
    ...kubeProxyConntrackFlags,
    kubeconfig: writeKubeconfig(join(agentDir, 'kubeproxy.kubeconfig'), {
      ...api,
      ...kubeProxy,
    }),
    'hostname-override': nodeNameOf(options),
    'cluster-cidr': cluster.clusterCidr,
    'healthz-bind-address': '127.0.0.1',
    'proxy-mode': 'iptables',
  };
  startPart(
    upstreamProgram('kube-proxy'),
    mergeArguments(defaults, options.list('kube-proxy-arg')),
  );
}
