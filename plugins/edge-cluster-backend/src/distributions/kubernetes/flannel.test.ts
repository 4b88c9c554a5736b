import type { V1DaemonSetSpec } from '@kubernetes/client-node';
import { testPlan } from '../__testUtils__/testPlan';
import type { TenantPlan } from '../Distribution';
import { flannel } from './flannel';
import type { KubernetesImages } from './images';

it("has flannel use the interface of its node's address", () => {
  const api = { advertised: { host: '192.0.2.1', port: 6443 } };
  const plan = { ...testPlan(), api } as TenantPlan;
  const daemonSet = flannel(plan, {} as KubernetesImages).at(-1)?.body
    .spec as V1DaemonSetSpec;
  expect(daemonSet.template.spec?.containers[0]).toMatchObject({
    command: expect.arrayContaining(['--iface=$(NODE_IP)']),
    env: expect.arrayContaining([
      {
        name: 'NODE_IP',
        valueFrom: {
          fieldRef: expect.objectContaining({ fieldPath: 'status.hostIP' }),
        },
      },
    ]),
  });
});
