import { admin } from '../harness';
import { dev } from '../harness/dev';

it('reports each stage of the main job for both distributions, and leaves no cluster', async () => {
  const report = await dev('try');

  expect(report.match(/Pass {2}A pod with a volume claim/g)).toHaveLength(2);
  expect(report).toMatch(/\d+ passed, 0 failed\n$/);
  expect((await admin.listClusters({ q: 'try-' })).items).toEqual([]);
});
