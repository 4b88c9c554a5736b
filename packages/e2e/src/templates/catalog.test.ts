import {
  admin,
  createCluster,
  deleteCluster,
  eventually,
  findEntity,
  GUESTS,
  RETAIL,
} from '../harness';

// The deadline of `eventually` is far below the provider's resync, so only the watch can pass this.
it('an entity follows a cluster that is made, changed and deleted through the REST API', async () => {
  const { name, id } = await createCluster({
    description: 'Tills',
    labels: { region: 'north', tier: 'gold' },
  });
  const entity = await eventually(async () => {
    const found = await findEntity(name);
    expect(found).toBeDefined();
    return found;
  });
  expect(entity).toMatchObject({
    kind: 'Resource',
    metadata: {
      description: 'Tills',
      labels: { region: 'north', tier: 'gold' },
      annotations: {
        'edgecluster.dev/cluster': name,
        'edgecluster.dev/id': id,
      },
    },
    spec: { type: 'kubernetes-cluster', owner: GUESTS },
  });

  await admin.updateCluster(name, {
    owner: RETAIL,
    system: 'tills',
    description: null,
    labels: { region: 'south', tier: null },
  });
  await eventually(async () => {
    const changed = await findEntity(name);
    expect(changed?.spec).toEqual({
      type: 'kubernetes-cluster',
      owner: RETAIL,
      system: 'system:default/tills',
    });
    expect(changed?.metadata.labels).toEqual({ region: 'south' });
    expect(changed?.metadata.description).toBeUndefined();
  });

  await deleteCluster(name);
  await eventually(async () => expect(await findEntity(name)).toBeUndefined());
});
