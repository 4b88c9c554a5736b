import type {
  DeviceUpgrade,
  NodeRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { screen, within } from '@testing-library/react';
import { isDialogOpen, submit } from '../../__testUtils__/dialog';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { node, page, viewer } from '../../__testUtils__/fixtures';
import { click, renderView } from '../../__testUtils__/renderView';
import { NodesContent } from './NodesContent';

const ROUTE = 'nodes/till-1/upgrade';
const till: NodeRow = {
  ...node,
  name: 'till-1',
  status: 'Ready',
  type: 'device',
  lag: 'minor',
};

const upgradeIn = (phase: DeviceUpgrade['phase']): DeviceUpgrade => ({
  id: 'upgrade1',
  phase,
  message: `Because it is ${phase}.`,
  from: 'v1.33.4',
  to: 'v1.34.3',
  requestedBy: 'user:default/ada',
  requestedAt: node.createdAt,
  since: node.createdAt,
});
const buttons = () =>
  screen
    .queryAllByRole('button', { name: /^(Upgrade|Cancel upgrade|Uncordon)/ })
    .map(button => button.getAttribute('aria-label'));

describe("a device's upgrade", () => {
  let backend: FakeBackend;
  const list = (...rows: NodeRow[]) => {
    backend.handlers.nodes = () => page(rows);
  };
  async function show(...rows: NodeRow[]) {
    list(...rows);
    await renderView(<NodesContent />, backend);
    await screen.findByText('till-1');
  }
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
  });
  afterEach(() => jest.useRealTimers());

  it('is offered only for a device that is behind, and shows its progress at once', async () => {
    backend.handlers[`POST ${ROUTE}`] = () => {
      list({ ...till, upgrade: upgradeIn('Downloading') });
      return { name: 'till-1', pending: true };
    };
    await show(
      till,
      { ...node, lag: 'minor' },
      { ...till, name: 'till-2', lag: undefined },
    );
    expect(buttons()).toEqual(['Upgrade till-1']);

    await click('Upgrade till-1');
    await submit();

    await screen.findByText('Upgrading to v1.34.3: downloading');
    expect(isDialogOpen()).toBe(false);
  });

  it.each([
    ['Waiting', ['Cancel upgrade of till-1']],
    ['Installing', []],
    ['Failed', ['Upgrade till-1', 'Uncordon till-1']],
  ] as const)('says why it is %s, and offers %j', async (phase, offered) => {
    const status = 'Ready,SchedulingDisabled';
    await show({ ...till, status, upgrade: upgradeIn(phase) });

    expect(screen.getByText(`Because it is ${phase}.`)).toBeVisible();
    expect(buttons()).toEqual(offered);
  });

  it('says why a cancellation is refused', async () => {
    backend.handlers[`DELETE ${ROUTE}`] = refuse(
      409,
      'ConflictError',
      'Too late',
    );
    await show({ ...till, upgrade: upgradeIn('Draining') });

    await click('Cancel upgrade of till-1');
    await submit();

    expect(await screen.findByRole('alert')).toHaveTextContent('Too late');
  });

  it('is in the drawer, with who asked for it', async () => {
    const row = { ...till, upgrade: upgradeIn('Failed') };
    const rest = { conditions: [], addresses: [], taints: [] };
    backend.handlers['nodes/till-1'] = () => ({
      ...row,
      ...rest,
      labels: {},
      system: {},
    });
    await show(row);

    await click('till-1');

    await screen.findByText('user:default/ada');
    const drawer = within(screen.getByRole('dialog'));
    expect(drawer.getByText('Upgrade to v1.34.3 failed')).toBeVisible();
    expect(
      drawer.getByRole('button', { name: 'Upgrade till-1' }),
    ).toBeVisible();
  });

  it('shows to a viewer without its buttons', async () => {
    backend.handlers.permissions = () => viewer;
    await show({ ...till, upgrade: upgradeIn('Waiting') });

    expect(screen.getByText('Upgrade to v1.34.3 is waiting')).toBeVisible();
    expect(buttons()).toEqual([]);
  });
});
