import type { NodeDetails } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fireEvent, screen } from '@testing-library/react';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { FakeSignals } from '../../__testUtils__/FakeSignals';
import { node } from '../../__testUtils__/fixtures';
import {
  cellsOf,
  click,
  poll,
  renderView,
} from '../../__testUtils__/renderView';
import { NodesContent } from './NodesContent';

const details: NodeDetails = {
  ...node,
  cpu: 4,
  memory: 8 * 2 ** 30,
  maxPods: 110,
  conditions: [
    { type: 'DiskPressure', status: 'True', message: 'Disk is full' },
  ],
  addresses: [{ type: 'Hostname', address: 'till.example.com' }],
  labels: { floor: '1' },
  taints: ['lane=2:NoSchedule'],
  system: { kernelVersion: '6.1.0', containerRuntime: 'containerd://2.1' },
};

const fact = (label: string) =>
  screen.getByText(label, { selector: 'dt' }).nextElementSibling?.textContent;

describe('NodeDrawer', () => {
  let backend: FakeBackend;
  let signals: FakeSignals;
  beforeEach(async () => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    signals = new FakeSignals();
    backend.handlers['nodes/worker-0'] = () => details;
    await renderView(<NodesContent />, backend, signals);
  });
  afterEach(() => jest.useRealTimers());

  it('shows all that is known of a node, and follows signals', async () => {
    await click('worker-0');
    expect(await cellsOf('DiskPressure')).toContain('Disk is full');
    expect(
      ['Hostname', 'Taints', 'Memory', 'Pods', 'Kernel', 'floor', 'Roles'].map(
        fact,
      ),
    ).toEqual([
      'till.example.com',
      'lane=2:NoSchedule',
      '8Gi',
      '110',
      '6.1.0',
      '1',
      '–',
    ]);

    backend.handlers['nodes/worker-0'] = () => ({
      ...details,
      status: 'NotReady',
    });
    signals.publish('edge-cluster:cluster:store-042', { part: 'nodes' });
    await poll(0.1);
    expect(fact('Status')).toBe('NotReady');
  });

  it('closes on Escape, and gives the focus back to its row', async () => {
    const opener = await screen.findByRole('button', { name: 'worker-0' });
    opener.focus();
    fireEvent.click(opener);
    await screen.findByText('Kernel');
    expect(opener).not.toHaveFocus();
    fireEvent.keyDown(screen.getByRole('dialog', { name: 'worker-0' }), {
      key: 'Escape',
    });
    expect(screen.queryByRole('dialog')).toBeNull();
    expect(opener).toHaveFocus();
  });

  it('does not take a node that is gone for a cluster that is', async () => {
    backend.handlers['nodes/worker-0'] = refuse(
      404,
      'NotFoundError',
      'No node',
    );
    await click('worker-0');
    await screen.findByText('This node is no longer in the cluster.');
    expect(screen.queryByText('This cluster does not exist')).toBeNull();
  });
});
