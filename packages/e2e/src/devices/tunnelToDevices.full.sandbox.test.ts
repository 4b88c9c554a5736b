import type { Device } from '@edge-cluster/sandbox';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  admin,
  createReadyCluster,
  env,
  eventually,
  hostKubectl,
  type Kubectl,
  kubectlWith,
  startDeleting,
  waitForPhase,
} from '../harness';
import { resolvingTo } from '../support/credentials';
import { withPortForward } from '../support/portForward';
import { createDevice, runOn, waitForReadyNode } from './device';
import {
  expectStreams,
  expectWebhook,
  podOfDevice,
  runGreeter,
  runWebhook,
} from './tunnel';

const KUBELET_CONFIG = '/var/lib/kubelet/config.yaml';
const SERVING_PEM = '/var/lib/kubelet/pki/kubelet-server-current.pem';

// The tests tell one story, in order, since a cluster and a device are slow to make.
describe('two devices behind NAT with the same LAN address', () => {
  let name: string;
  let namespace: string;
  let kubeconfig: string;
  let kubectl: Kubectl;
  let north: Device;
  let south: Device;
  /** A kubeconfig for each server alone. */
  let ofServers: string[];

  const onHost = (args: string[], input?: object): Promise<string> =>
    hostKubectl([`--namespace=${namespace}`, ...args], { input });

  async function exposeServer(ordinal: number): Promise<string> {
    const service = `only-server-${ordinal}`;
    const port = Number(new URL(/https:\S+/.exec(kubeconfig)?.[0] ?? '').port);
    await onHost(['create', '--filename=-'], {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: service },
      spec: {
        type: 'LoadBalancer',
        selector: { 'statefulset.kubernetes.io/pod-name': `server-${ordinal}` },
        ports: [{ port, targetPort: 6443 }],
      },
    });
    return eventually(async () => {
      const address = await onHost([
        ...['get', `service/${service}`],
        '--output=jsonpath={.status.loadBalancer.ingress[0].ip}',
      ]);
      expect(address).not.toBe('');
      return resolvingTo(kubeconfig, address);
    });
  }

  /** How many names and addresses the first server has an agent for. */
  async function routeCount(): Promise<number> {
    const health = { namespace, pod: 'server-0', port: 8092 };
    const metrics = await withPortForward(
      env.hosts.default,
      health,
      async port => {
        const signal = AbortSignal.timeout(30_000);
        return (
          await fetch(`http://127.0.0.1:${port}/metrics`, { signal })
        ).text();
      },
    );
    return Number(/ready_backends\{.*destHost.*\} (\d+)/.exec(metrics)?.[1]);
  }

  /** Also removes the kubelet's drop-in, as on a device that joined before there was a tunnel. */
  const restartKubeletWith = (device: Device, settings: string) =>
    runOn(
      device,
      `sed -i '/^serverTLSBootstrap:/d; /^tls.*File:/d' ${KUBELET_CONFIG} && printf '${settings}' >> ${KUBELET_CONFIG} &&
      rm -f /etc/systemd/system/kubelet.service.d/20-edge-cluster.conf && systemctl restart kubelet`,
    );

  beforeAll(async () => {
    const [cluster, ...devices] = await Promise.all([
      createReadyCluster({ distribution: 'kubernetes', servers: 3 }),
      createDevice(undefined, { behindNat: true }),
      createDevice(undefined, { behindNat: true }),
    ]);
    [north, south] = devices;
    name = cluster.name;
    namespace = String(cluster.status.namespace);
    ({ kubeconfig } = await admin.createKubeconfig(name));
    kubectl = kubectlWith(kubeconfig);
    ofServers = await Promise.all([0, 1, 2].map(exposeServer));
    await Promise.all(
      Object.entries({ north, south }).map(async ([shop, device]) => {
        await runOn(device, (await admin.createJoinToken(name, {})).command);
        await waitForReadyNode(name, device.name);
        await runGreeter(kubectl, shop, device.name);
        await runWebhook(kubectl, `${shop}-hook`, podOfDevice(device));
      }),
    );
  }, 600_000);

  afterAll(() => startDeleting(name));

  it.each([0, 1, 2])(
    'get logs, exec, port-forward and every webhook call through server %d',
    async ordinal => {
      const server = kubectlWith(ofServers[ordinal]);
      for (const shop of ['north', 'south']) {
        await eventually(() => server(['logs', shop]), { timeoutMs: 30_000 });

        await expectStreams(ofServers[ordinal], shop);
        await expectWebhook(server, `${shop}-hook`);
      }
    },
  );

  it('are reached through each server within 30 s of a router forgetting its connections', async () => {
    await north.forgetConnections();
    const forgottenAt = Date.now();
    await expect(
      kubectl(['logs', 'north', '--request-timeout=3s']),
    ).rejects.toThrow();
    await expectStreams(kubeconfig, 'south');

    await sleep(forgottenAt + 30_000 - Date.now());

    // The kubelet's connection to the API is back too, or it would not have renewed its Lease.
    const [renewedAt] = await Promise.all([
      kubectl([
        ...['get', `lease/${north.name}`, '--namespace=kube-node-lease'],
        '--output=jsonpath={.spec.renewTime}',
      ]),
      ...ofServers.map(server =>
        kubectlWith(server)(['logs', 'north', '--request-timeout=5s']),
      ),
    ]);
    expect(Date.parse(renewedAt)).toBeGreaterThan(forgottenAt);
    await expectStreams(kubeconfig, 'north');
    await expectWebhook(kubectl, 'north-hook');
  });

  it("refuse a kubelet that presents another node's certificate", async () => {
    const pem = btoa(await runOn(south, `cat ${SERVING_PEM}`));
    await runOn(north, `echo ${pem} | base64 -d > /etc/other.pem`);

    await restartKubeletWith(
      north,
      'tlsCertFile: /etc/other.pem\\ntlsPrivateKeyFile: /etc/other.pem\\n',
    );

    await eventually(() =>
      expect(kubectl(['logs', 'north'])).rejects.toThrow(
        `certificate is valid for ${south.name}, not ${north.name}`,
      ),
    );
  });

  it('refuse a kubelet with a self-signed certificate, until its next agent has mended it', async () => {
    await runOn(north, 'rm /var/lib/kubelet/pki/kubelet-server-*');
    await restartKubeletWith(north, '');
    await eventually(() =>
      expect(kubectl(['logs', 'north'])).rejects.toThrow(
        'certificate signed by unknown authority',
      ),
    );

    await kubectl([
      ...['rollout', 'restart', '--namespace=kube-system'],
      'daemonset/konnectivity-agent',
    ]);

    await eventually(() => expectStreams(kubeconfig, 'north'));
    expect(
      await kubectl(['get', 'pod/north', '--output=jsonpath={..restartCount}']),
    ).toBe('0');
  });

  it('are reached after a reboot', async () => {
    await south.reboot();

    await eventually(() => expectWebhook(kubectl, 'south-hook'), {
      timeoutMs: 240_000,
    });
    await eventually(() => expectStreams(kubeconfig, 'south'));
  });

  it('are reached after a change to one server', async () => {
    await admin.updateCluster(name, { servers: 1 });
    await waitForPhase(name, 'Ready', { timeoutMs: 400_000 });

    await Promise.all(
      ['north', 'south'].map(async shop => {
        await eventually(() => expectStreams(kubeconfig, shop));
        await expectWebhook(kubectl, `${shop}-hook`);
      }),
    );
  }, 600_000);

  it('lose the tunnel of one that is retired, which cannot open it again', async () => {
    // Without its kubelet, the device keeps its agent running.
    await runOn(south, 'systemctl stop kubelet');
    // Each device has its name and 254 pod addresses, and they share the LAN address.
    expect(await routeCount()).toBe(2 * 255 + 1);

    await admin.retireNode(name, south.name, { force: true, timeout: '1s' });

    await eventually(async () =>
      expect(
        await onHost(['logs', 'server-0', '--container=konnectivity-server']),
      ).toMatch(/Client authentication failed.*token has been invalidated/),
    );
    await waitForPhase(name, 'Ready');
    await eventually(() => expectStreams(kubeconfig, 'north'));
    expect(await routeCount()).toBe(255 + 1);
  });
});
