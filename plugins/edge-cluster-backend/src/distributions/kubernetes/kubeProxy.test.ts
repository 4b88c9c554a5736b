import { testPlan } from '../__testUtils__/testPlan';
import { kubeProxy } from './kubeProxy';

it("has the API's address in the pod, and not in a ConfigMap that a kubelet may hold an old copy of", () => {
  const api = { advertised: { host: '192.0.2.7', port: 6443 } };

  const kinds = kubeProxy({ ...testPlan(), api }, 'image')
    .filter(object => JSON.stringify(object).includes('https://192.0.2.7:6443'))
    .map(({ type }) => type.kind);

  expect(kinds).toEqual(['DaemonSet']);
});
