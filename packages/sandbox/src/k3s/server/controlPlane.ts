import type { Flags } from '../../common/flags.ts';
import { upstreamProgram } from '../imageLayout.ts';
import { mergeArguments, splitArgument } from '../mergeArguments.ts';
import type { Options } from '../Options.ts';
import { nodeIpsOf, startPart } from '../runtime.ts';
import { apiServerPort, type ServerPki } from './ServerPki.ts';
import type { ServerSettings } from './serverSettings.ts';

export interface Server {
  options: Options;
  settings: ServerSettings;
  pki: ServerPki;
}

function start(name: string, defaults: Flags, options: Options): void {
  startPart(
    upstreamProgram(name),
    mergeArguments(defaults, options.list(`${name}-arg`)),
  );
}

async function certificateFlags(pki: ServerPki): Promise<Flags> {
  const serving = pki.save(
    'serving-kube-apiserver',
    await pki.serving('kube-apiserver', ['127.0.0.1', 'localhost']),
  );
  const client = pki.save(
    'client-kube-apiserver',
    await pki.client({
      commonName: 'system:apiserver',
      groups: ['system:masters'],
    }),
  );
  const proxy = pki.save('client-auth-proxy', await pki.frontProxy());
  return {
    'tls-cert-file': `${serving}.crt`,
    'tls-private-key-file': `${serving}.key`,
    'client-ca-file': pki.file('client-ca.crt'),
    'kubelet-certificate-authority': pki.file('server-ca.crt'),
    'kubelet-client-certificate': `${client}.crt`,
    'kubelet-client-key': `${client}.key`,
    'proxy-client-cert-file': `${proxy}.crt`,
    'proxy-client-key-file': `${proxy}.key`,
    'requestheader-client-ca-file': pki.file('request-header-ca.crt'),
    'requestheader-allowed-names': 'system:auth-proxy',
    'requestheader-username-headers': 'X-Remote-User',
    'requestheader-group-headers': 'X-Remote-Group',
    'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
    'service-account-key-file': pki.file('service.key'),
    'service-account-signing-key-file': pki.file('service.key'),
  };
}

export async function startApiServer(
  { options, settings, pki }: Server,
  egress: Flags,
): Promise<void> {
  const issuer = `https://kubernetes.default.svc.${settings.cluster.clusterDomain}`;
  const hasArgument = (name: string): boolean =>
    options
      .list('kube-apiserver-arg')
      .some(arg => splitArgument(arg)[0] === name);
  const flags: Flags = {
    ...(await certificateFlags(pki)),
    ...(hasArgument('authentication-config')
      ? {}
      : { 'anonymous-auth': false }),
    'advertise-address':
      options.text('advertise-address') ?? nodeIpsOf(options)[0],
    'bind-address': '127.0.0.1',
    'secure-port': apiServerPort,
    'etcd-servers': settings.datastoreUrls.join(','),
    'etcd-cafile': options.text('datastore-cafile') ?? '',
    'etcd-certfile': options.text('datastore-certfile') ?? '',
    'etcd-keyfile': options.text('datastore-keyfile') ?? '',
    'allow-privileged': true,
    ...(hasArgument('authorization-config')
      ? {}
      : { 'authorization-mode': 'Node,RBAC' }),
    'enable-admission-plugins': 'NodeRestriction',
    ...egress,
    'enable-bootstrap-token-auth': true,
    'kubelet-preferred-address-types': 'InternalIP,ExternalIP,Hostname',
    'service-account-issuer': issuer,
    'api-audiences': `${issuer},k3s`,
    'service-cluster-ip-range': settings.serviceCidr,
    'service-node-port-range':
      options.text('service-node-port-range') ?? '30000-32767',
    profiling: false,
  };
  start('kube-apiserver', flags, options);
}

function signerFlags(pki: ServerPki): Flags {
  const authorityOfSigner = {
    'kube-apiserver-client': 'client-ca',
    'kubelet-client': 'client-ca',
    'kubelet-serving': 'server-ca',
    'legacy-unknown': 'server-ca',
  };
  return Object.fromEntries(
    Object.entries(authorityOfSigner).flatMap(([signer, authority]) => [
      [`cluster-signing-${signer}-cert-file`, pki.file(`${authority}.crt`)],
      [`cluster-signing-${signer}-key-file`, pki.file(`${authority}.key`)],
    ]),
  );
}

export async function startControllers({
  options,
  settings,
  pki,
}: Server): Promise<void> {
  const controllerManager: Flags = {
    ...signerFlags(pki),
    kubeconfig: await pki.kubeconfig('system:kube-controller-manager'),
    'secure-port': 0,
    controllers: '*,tokencleaner',
    'allocate-node-cidrs': true,
    'cluster-cidr': settings.cluster.clusterCidr,
    'service-cluster-ip-range': settings.serviceCidr,
    'root-ca-file': pki.file('server-ca.crt'),
    'service-account-private-key-file': pki.file('service.key'),
    'use-service-account-credentials': true,
  };
  start('kube-controller-manager', controllerManager, options);
  if (options.isOn('disable-scheduler')) return;
  start(
    'kube-scheduler',
    {
      kubeconfig: await pki.kubeconfig('system:kube-scheduler'),
      'secure-port': 0,
    },
    options,
  );
}
