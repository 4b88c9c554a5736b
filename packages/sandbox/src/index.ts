export { checkPrerequisites } from './machine/checkPrerequisites.ts';
export { BareHost } from './bare/BareHost.ts';
export { reservePort } from './bare/reservePort.ts';
export {
  installBareHost,
  installPrograms,
} from './programs/installPrograms.ts';
export { startSandbox } from './startSandbox.ts';
export { isSandboxRunning, stopSandbox } from './stopSandbox.ts';
export { killApiServer } from './killApiServer.ts';
export { chartRepository } from './charts/chartRepository.ts';
export {
  Device,
  type CommandOptions,
  type CommandResult,
  type DeviceHost,
} from './devices/Device.ts';
export { lanAddress } from './devices/deviceObjects.ts';
export { devicesNamespace } from './devices/devicesNamespace.ts';
export { lessGarbageCollection } from './common/flags.ts';
export { readKubeconfig } from './common/kubernetes.ts';
export { issue, readPair, writePair } from './common/pki.ts';
export { kubeletSettings } from './common/kubelet.ts';
export {
  hostAddresses,
  manualLoadBalancers,
  type HostName,
} from './host/addresses.ts';
export { gateway, routedNamespaceLabels } from './gateway/gateway.ts';
export { waitForGateway } from './gateway/gatewayPort.ts';
export { installGatewayApi } from './gateway/installGatewayApi.ts';
export { nodeJsImage, tunnelServerImage } from './images/names.ts';
export { kubernetesVersions } from './programs/versions.ts';
export type {
  InstallOptions,
  K3sVersion,
  KubernetesVersion,
  Log,
  Sandbox,
  SandboxImages,
  StartOptions,
  StopOptions,
} from './types.ts';
