import { KubeConfig } from '@kubernetes/client-node';
import { Agent, RequestOptions } from 'node:https';
import type { Connection, Transport } from './transport';

/** One of three ways to reach a host: `inCluster`, `kubeconfig` or `context`, or `url` and `token`. */
export interface HostCredentials {
  inCluster?: boolean;
  kubeconfig?: string;
  context?: string;
  url?: string;
  token?: string;
  caData?: string;
  caFile?: string;
}

// Other tools rewrite a kubeconfig when they refresh its credentials.
const RELOAD_MS = 60_000;

function loadKubeConfig(credentials: HostCredentials): KubeConfig {
  const { inCluster, kubeconfig, context, url, token, caData, caFile } =
    credentials;
  const config = new KubeConfig();
  if (url) {
    config.loadFromClusterAndUser(
      { name: 'host', server: url, caData, caFile, skipTLSVerify: false },
      { name: 'host', token },
    );
  } else if (inCluster) {
    if (!process.env.KUBERNETES_SERVICE_HOST) {
      throw new Error('inCluster is set, but Backstage does not run in a pod');
    }
    config.loadFromCluster();
  } else {
    loadFile(config, kubeconfig);
    config.setCurrentContext(context ?? config.getCurrentContext());
  }
  if (!config.getCurrentCluster()) {
    const name = config.getCurrentContext() ?? '';
    throw new Error(`the kubeconfig has no context named "${name}"`);
  }
  return config;
}

function loadFile(config: KubeConfig, file: string | undefined): void {
  try {
    if (file) {
      config.loadFromFile(file);
    } else {
      config.loadFromDefault();
    }
  } catch (error) {
    // A YAML error quotes the lines around it, which may hold a key.
    const cause = String((error as Error).message).split('\n')[0];
    throw new Error(`cannot read the kubeconfig: ${cause}`);
  }
}

/** Reaches a host. Credentials are read at the first request, so bad ones fail only that host. */
export function hostTransport(credentials: HostCredentials): Transport {
  const agent = new Agent({
    keepAlive: true,
    maxFreeSockets: 8,
    timeout: 60_000,
  });
  let loaded: { config: KubeConfig; at: number } | undefined;

  return {
    async connection(): Promise<Connection> {
      if (!loaded || Date.now() - loaded.at > RELOAD_MS) {
        loaded = { config: loadKubeConfig(credentials), at: Date.now() };
      }
      const { config } = loaded;
      const options: RequestOptions = {};
      await config.applyToHTTPSOptions(options);
      const cluster = config.getCurrentCluster();
      const url = new URL(String(cluster?.server));
      // The library's agent knows the proxy, but keeps no connection alive.
      const direct = url.protocol === 'https:' && !cluster?.proxyUrl;
      return { url, options: direct ? { ...options, agent } : options };
    },
    close: () => agent.destroy(),
  };
}
