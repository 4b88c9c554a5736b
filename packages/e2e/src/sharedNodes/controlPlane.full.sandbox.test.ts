import {
  admin,
  createReadyCluster,
  eventually,
  slowStoryOn,
  startDeleting,
} from '../harness';
import { versionsOf } from '../lifecycle/ControlPlane';
import { HostSide } from './HostSide';
import { IDLE, pod, serve, service } from './objects';
import { Tenant, verdictOn } from './Tenant';
import { ACCOUNT_DIR, review } from './tokens';

// Each kubectl makes a new connection, so this many reach all three servers with near certainty.
const CONNECTIONS = 12;

describe.each(slowStoryOn('k3s'))(
  'the pods of a %s cluster on shared nodes',
  distribution => {
    let host: HostSide;
    let tenant: Tenant;
    let newer: string;
    let containers: unknown[];

    /** The pod `client` has run on with a valid token, and a new pod starts and answers at its Service's name. */
    const expectUndisturbed = async (name: string) => {
      await tenant.apply(service(name), pod(name, serve(name)));
      expect(await tenant.reach('client', name)).toBe(name);
      const token = await tenant.sh('client', `cat ${ACCOUNT_DIR}/token`);
      expect((await review(tenant.kubectl, token)).authenticated).toBe(true);
      expect(await host.containerIds()).toEqual(
        expect.arrayContaining(containers),
      );
    };

    beforeAll(async () => {
      const versions = await versionsOf(distribution);
      [newer] = versions;
      host = new HostSide(
        await createReadyCluster({
          distribution,
          version: versions[1],
          workers: { shared: true },
        }),
      );
      tenant = await Tenant.of(host.name, 'admin');
      await tenant.apply(pod('client', `echo hello; ${IDLE}`));
      await tenant.ready('client');
      const { status } = await host.twinOf('client');
      containers = [status?.containerStatuses?.[0].containerID];
    });

    afterAll(() => startDeleting(host.name));

    it('run on while it grows to three servers', async () => {
      await host.change({ servers: 3 });

      await expectUndisturbed('grown');
    });

    it('have their logs and their admission through each server', async () => {
      const input = pod('root', IDLE, {
        main: { securityContext: { privileged: true } },
      });

      for (let count = 0; count < CONNECTIONS; count++) {
        expect(await tenant.logs('client')).toBe('hello');
        expect(
          await verdictOn(
            tenant.kubectl(['create', '--dry-run=server', '-f-'], { input }),
          ),
        ).toMatch(/shared-nodes.*privileged/);
      }
    });

    it('run on when a server is lost', async () => {
      const lost = await host.pods('server-0');

      await host.kill('server-0');
      await host.waitForSuccessors(lost);

      await expectUndisturbed('survived');
    });

    it('run on through an upgrade, after which the node has the new version', async () => {
      await host.change({ version: newer });

      await expectUndisturbed('upgraded');
      await eventually(async () =>
        expect((await admin.listNodes(host.name)).items).toMatchObject([
          { status: 'Ready', version: newer },
        ]),
      );
    });
  },
);
