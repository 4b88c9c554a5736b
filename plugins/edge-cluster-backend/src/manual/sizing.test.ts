import {
  distributionSchema,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1StatefulSetSpec } from '@kubernetes/client-node';
import { testSettings } from '../__testUtils__/testSettings';
import { distributionOf } from '../distributions';
import { testPlan } from '../distributions/__testUtils__/testPlan';
import { datastoreWorkload } from '../distributions/common/datastore';
import { statefulSet } from '../distributions/common/statefulSet';
import type { TenantPlan } from '../distributions/Distribution';
import { createIdentityFiles, readIdentity } from '../pki/identity';
import { codeSpans, tableRows } from './__testUtils__/markdown';
import { readRepoFile } from './__testUtils__/repository';

const PAGE = readRepoFile('docs/operations.md');
const ADDRESS = { host: '192.0.2.1', port: 6443 };
const API = { endpoint: '', dial: ADDRESS, advertised: ADDRESS, names: [] };

const total = (quantities: Array<string | undefined>) =>
  quantities.reduce((sum, size) => sum + Number(parseQuantity(`${size}`)), 0);

/** The spec of each control plane StatefulSet, repeated once for each of its pods. */
function podsOf(plan: TenantPlan): V1StatefulSetSpec[] {
  const distribution = distributionOf(plan.spec, testSettings().distributions);
  const { datastoreImage } = distribution;
  const workloads = [
    ['server', distribution.server(plan)],
    ['datastore', datastoreWorkload(plan, plan.identity, datastoreImage)],
  ] as const;
  return workloads.flatMap(([component, workload]) => {
    const set = statefulSet({ component, plan, workload, configHash: '' }).body
      .spec as V1StatefulSetSpec;
    return Array(set.replicas).fill(set);
  });
}

it("states the default profile's requests", () => {
  const stated = tableRows(PAGE, 'Part').map(row => [
    codeSpans(row.Part)[0],
    { requests: { cpu: row.CPU, memory: row.Memory } },
  ]);
  expect(Object.fromEntries(stated)).toEqual(testPlan().profile.resources);
});

it("adds up what a cluster's pods request", async () => {
  const identity = readIdentity(await createIdentityFiles('abc123'));
  const made = distributionSchema.options.flatMap(distribution =>
    [1, 3].map(servers => {
      const plan = testPlan({ distribution, servers });
      const pods = podsOf({ ...plan, identity, api: API });
      const requests = pods
        .flatMap(({ template }) => [
          ...(template.spec?.initContainers ?? []),
          ...(template.spec?.containers ?? []),
        ])
        .map(({ resources }) => resources?.requests);
      const volumes = pods
        .flatMap(pod => pod.volumeClaimTemplates ?? [])
        .map(({ spec }) => spec?.resources?.requests?.storage);
      return [
        `\`${distribution}\``,
        `${servers}`,
        `${pods.length}`,
        `${Math.round(total(requests.map(each => each?.cpu)) * 1000)}m`,
        `${total(requests.map(each => each?.memory)) / 2 ** 20}Mi`,
        `${total(volumes) / 2 ** 30}Gi`,
      ];
    }),
  );
  const stated = tableRows(PAGE, 'A cluster without workers');
  expect(stated.map(row => Object.values(row))).toEqual(made);
});
