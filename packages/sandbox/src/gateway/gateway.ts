/** The first host's Gateway, as a host's `gateway` in the plugin's config. Its port is on the machine's loopback. */
export const gateway = {
  name: 'apps',
  namespace: 'sandbox-gateway',
  domain: 'apps.localhost',
  port: 7080,
};

export const managedByLabel = 'app.kubernetes.io/managed-by';

/** With these labels, the Gateway admits the routes of a test's own namespace. */
export const routedNamespaceLabels = { [managedByLabel]: 'sandbox-test' };

/** The Service in front of Traefik. Kubernetes hands out the low addresses of its range last. */
export const gatewayService = { host: '10.202.0.80', port: 80 };
