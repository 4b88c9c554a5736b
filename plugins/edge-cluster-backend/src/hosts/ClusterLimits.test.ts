import { mockServices } from '@backstage/backend-test-utils';
import type { Knex } from 'knex';
import { DATABASES, newDatabase } from '../__testUtils__/testDatabases';
import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import { NameClaimStore } from './database/NameClaimStore';
import { openDatabase } from './database/openDatabase';
import { ReservationStore } from './database/ReservationStore';
import { ClusterLimits } from './ClusterLimits';
import { Host } from './Host';
import { NameClaims } from './NameClaims';

const owner = 'group:default/retail';
const settings = testSettings({
  hosts: { default: { url: 'https://127.0.0.1:1', token: 'unused' } },
  limits: { maxClustersPerOwner: 1 },
});

describe.each(DATABASES)(
  'ClusterLimits on %s, while no host has been listed',
  database => {
    const host = new Host(defaultHostOf(settings), mockServices.logger.mock());
    const hosts = new Map([[host.name, host]]);
    let knex: Knex;
    let claims: NameClaims;
    let limits: ClusterLimits;
    const create = (name: string, write: () => Promise<string | undefined>) =>
      limits.withRoom({ name, host: 'other', owner }, write, {});

    beforeEach(async () => {
      knex = await openDatabase({ getClient: () => newDatabase(database) });
      claims = new NameClaims(new NameClaimStore(knex), hosts);
      limits = new ClusterLimits(
        new ReservationStore(knex),
        claims,
        hosts,
        settings.limits,
      );
    });

    it('counts the clusters that were last known there, by their latest owner', async () => {
      await claims.claim('old', host, { uid: 'a', owner });
      await expect(create('new', async () => 'made')).rejects.toThrow(
        'limit of 1',
      );
      await claims.claim('old', host, {
        uid: 'a',
        owner: 'group:default/other',
      });
      expect(await create('new', async () => 'made')).toBe('made');
    });

    it('frees a place if nothing was stored, but not if that is unknown', async () => {
      await create('first', async () => undefined);
      await expect(
        create('second', () => Promise.reject(new Error('no answer'))),
      ).rejects.toThrow('no answer');
      await expect(create('third', async () => 'made')).rejects.toThrow(
        'limit of 1',
      );
    });
  },
);
