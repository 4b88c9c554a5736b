// Small manifests for the tests of the syncer. A name may start with its namespace, as in `shop/web`.

export function object(
  apiVersion: string,
  kind: string,
  id: string,
  { metadata, ...fields }: Record<string, unknown> = {},
): object {
  const [name, namespace] = id.split('/').reverse();
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, ...(metadata as object) },
    ...fields,
  };
}

export function podSpec(spec: object = {}, container: object = {}): object {
  const containers = [{ name: 'app', image: 'app.invalid/app', ...container }];
  return { containers, ...spec };
}

export function pod(
  id: string,
  spec?: object,
  container?: object,
  metadata?: object,
): object {
  return object('v1', 'Pod', id, { metadata, spec: podSpec(spec, container) });
}

export function deployment(id: string, spec: object = podSpec()): object {
  const labels = { app: id };
  return object('apps/v1', 'Deployment', id, {
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec },
    },
  });
}

export function service(id: string, spec?: object): object {
  const ports = [{ name: 'http', port: 80 }];
  return object('v1', 'Service', id, {
    spec: { selector: { app: 'web' }, ports, ...spec },
  });
}

export function claim(id: string, spec?: object): object {
  const resources = { requests: { storage: '1Gi' } };
  return object('v1', 'PersistentVolumeClaim', id, {
    spec: { accessModes: ['ReadWriteOnce'], resources, ...spec },
  });
}

/** What a kubelet reports for a pod whose container `app` is ready. */
export const RUNNING = {
  phase: 'Running',
  podIP: '127.0.0.9',
  podIPs: [{ ip: '127.0.0.9' }],
  conditions: [{ type: 'Ready', status: 'True' }],
  containerStatuses: [
    {
      name: 'app',
      image: 'app.invalid/app',
      imageID: '',
      containerID: 'containerd://1',
      ready: true,
      restartCount: 0,
      state: { running: {} },
    },
  ],
};
