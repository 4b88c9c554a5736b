import type {
  V1Container,
  V1ObjectMeta,
  V1PodSpec,
  V1PodTemplateSpec,
  V1ServiceSpec,
} from '@kubernetes/client-node';
import { workloadImage } from '../harness';

export const IDLE = 'exec sleep 3600';
export const WEB_PORT = 8080;

/** A script that serves one page. The shell expands `text`. */
export function serve(text: string): string {
  return `mkdir -p /tmp/www; echo "${text}" > /tmp/www/index.html; exec httpd -f -p ${WEB_PORT} -h /tmp/www`;
}

/** An object's `name`, or `namespace/name`. */
export type Path = string;

export function metadataOf(path: Path): V1ObjectMeta & { name: string } {
  const [name, namespace = 'default'] = path.split('/').reverse();
  return { name, namespace };
}

export function manifest(
  apiVersion: string,
  kind: string,
  path: Path,
  fields: object = {},
): object {
  return { apiVersion, kind, metadata: metadataOf(path), ...fields };
}

export function container(name: string, script: string): V1Container {
  return { name, image: workloadImage, command: ['sh', '-c', script] };
}

export interface PodOptions extends Partial<V1PodSpec> {
  /** Fields of the container `main`, which runs the script. */
  main?: Partial<V1Container>;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** Its pods have the label `app`. */
export function template(
  app: string,
  script: string,
  { main, labels, annotations, containers = [], ...spec }: PodOptions = {},
): V1PodTemplateSpec {
  return {
    metadata: { labels: { app, ...labels }, annotations },
    spec: {
      terminationGracePeriodSeconds: 1,
      containers: [{ ...container('main', script), ...main }, ...containers],
      ...spec,
    },
  };
}

/** Its label `app` is its name. */
export function pod(path: Path, script: string, options?: PodOptions): object {
  const identity = metadataOf(path);
  const { metadata, spec } = template(identity.name, script, options);
  return manifest('v1', 'Pod', path, {
    metadata: { ...identity, ...metadata },
    spec,
  });
}

export function workload(
  kind: 'Deployment' | 'StatefulSet' | 'DaemonSet',
  path: Path,
  script: string,
  options?: PodOptions,
  spec?: object,
): object {
  const app = metadataOf(path).name;
  return manifest('apps/v1', kind, path, {
    spec: {
      selector: { matchLabels: { app } },
      template: template(app, script, options),
      ...spec,
    },
  });
}

/** By default, port 80 leads to the page of the pods whose `app` is its name. */
export function service(path: Path, spec?: V1ServiceSpec): object {
  return manifest('v1', 'Service', path, {
    spec: {
      selector: { app: metadataOf(path).name },
      ports: [{ name: 'http', port: 80, targetPort: WEB_PORT }],
      ...spec,
    },
  });
}

export function configMap(path: Path, data: Record<string, string>): object {
  return manifest('v1', 'ConfigMap', path, { data });
}

export function secret(path: Path, stringData: Record<string, string>): object {
  return manifest('v1', 'Secret', path, { stringData });
}

export function claimSpec(storage = '1Mi'): object {
  return {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage } },
  };
}

export function claim(path: Path, storage?: string): object {
  return manifest('v1', 'PersistentVolumeClaim', path, {
    spec: claimSpec(storage),
  });
}

/** Mounts each volume at `/mnt/<its key>` in the main container. */
export function mounting(
  sources: Record<string, object>,
  main?: Partial<V1Container>,
): PodOptions {
  const names = Object.keys(sources);
  return {
    volumes: names.map(name => ({ name, ...sources[name] })),
    main: {
      ...main,
      volumeMounts: [
        ...names.map(name => ({ name, mountPath: `/mnt/${name}` })),
        ...(main?.volumeMounts ?? []),
      ],
    },
  };
}

export function mountingClaim(claimName: string): PodOptions {
  return mounting({ data: { persistentVolumeClaim: { claimName } } });
}
