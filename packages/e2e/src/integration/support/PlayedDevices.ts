import {
  Kinds,
  type KubeClient,
  type Stored,
} from '../../support/backendInternals';

type Node = Stored<{ spec: { unschedulable?: boolean } }>;

/** Plays the kubelets of Nodes that no machine stands behind, and what their upgrade scripts report. */
export class PlayedDevices {
  constructor(private readonly tenant: KubeClient) {}

  async join(name: string, version: string, labels = {}): Promise<void> {
    await this.tenant.create({
      type: Kinds.Node,
      metadata: { name, labels },
      body: {},
    });
    await this.set(name, { version });
  }

  async set(
    name: string,
    { version, ready = true }: { version?: string; ready?: boolean },
  ): Promise<void> {
    await this.tenant.patch(`/api/v1/nodes/${name}/status`, {
      status: {
        nodeInfo: { kubeletVersion: version, architecture: 'arm64' },
        conditions: [{ type: 'Ready', status: ready ? 'True' : 'Unknown' }],
      },
    });
  }

  async patch(name: string, patch: object): Promise<void> {
    await this.tenant.patch(`/api/v1/nodes/${name}`, patch);
  }

  report(name: string, text: string): Promise<void> {
    const annotations = { 'edgecluster.dev/upgrade-report': text };
    return this.patch(name, { metadata: { annotations } });
  }

  /** Whether it is cordoned, and the plugin's annotations without their prefix. */
  async read(name: string): Promise<Record<string, string | boolean>> {
    const node = await this.tenant.get<Node>(Kinds.Node, { name });
    const ours = Object.entries(node?.metadata.annotations ?? {})
      .filter(([key]) => key.startsWith('edgecluster.dev/'))
      .map(([key, value]) => [key.split('/')[1], value]);
    return {
      cordoned: Boolean(node?.spec.unschedulable),
      ...Object.fromEntries(ours),
    };
  }
}
