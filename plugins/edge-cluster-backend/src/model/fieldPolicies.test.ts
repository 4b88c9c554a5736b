import { clusterSpecSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fieldsWhere, SPEC_FIELDS } from './fieldPolicies';

it('has a row for each field, in the order of the schema', () => {
  expect(SPEC_FIELDS).toEqual(clusterSpecSchema.keyof().options);
});

it('records each fixed field, since a change is found by comparing with the record', () => {
  expect(fieldsWhere({ change: 'never' })).toEqual([
    'host',
    'distribution',
    'network',
    'fromBackup',
  ]);
  expect(fieldsWhere({ change: 'never', accepted: false })).toEqual([]);
});
