import type { SystemDeployment } from '../Distribution';

/** Both distributions give CoreDNS this name and label. */
export const DNS: SystemDeployment = {
  name: 'coredns',
  labelSelector: 'k8s-app=kube-dns',
};
