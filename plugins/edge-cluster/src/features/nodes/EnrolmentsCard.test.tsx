import type { Enrolment } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { screen, waitFor } from '@testing-library/react';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { owner, page } from '../../__testUtils__/fixtures';
import { cellsOf, click, renderView } from '../../__testUtils__/renderView';
import { NodesContent } from './NodesContent';

const waiting: Enrolment = {
  id: 'f00d',
  name: 'till-9',
  address: '192.168.1.10',
  fingerprint: `sha256:${'ab'.repeat(32)}`,
  state: 'Waiting',
  tokenId: 'abc123',
  createdAt: '2026-06-15T12:00:00Z',
  expiresAt: '2031-06-15T12:00:00Z',
};

describe('EnrolmentsCard', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers.enrolments = () => page([waiting]);
  });
  afterEach(() => jest.useRealTimers());

  it.each([
    ['Approve', 'POST enrolments/f00d/approve'],
    ['Reject', 'POST enrolments/f00d/reject'],
  ])('lists a device, and goes after %s', async (button, route) => {
    backend.handlers[route] = () => {
      backend.handlers.enrolments = () => page([]);
      return waiting;
    };
    await renderView(<NodesContent />, backend);
    expect(await cellsOf('till-9')).toEqual([
      'till-9',
      '192.168.1.10',
      waiting.fingerprint,
      'abc123',
      expect.stringContaining('2026'),
      'ApproveReject',
    ]);

    await click(`${button} till-9`);

    await waitFor(() => expect(screen.queryByText('till-9')).toBeNull());
    expect(backend.calls(route)).toHaveLength(1);
  });

  it('says why a device cannot be approved', async () => {
    backend.handlers['POST enrolments/f00d/approve'] = refuse(
      409,
      'ConflictError',
      'the cluster has a node named till-9',
    );
    await renderView(<NodesContent />, backend);
    await click('Approve till-9');
    expect(await screen.findByRole('alert')).toHaveTextContent(
      'has a node named till-9',
    );
  });

  it('does not pass off a failed list as an empty one', async () => {
    backend.handlers.enrolments = refuse(500, 'Error', 'It broke');
    await renderView(<NodesContent />, backend);
    expect(await screen.findByRole('alert')).toHaveTextContent('It broke');
  });

  it('is not asked for by those who may not add devices', async () => {
    backend.handlers.permissions = () => ({ ...owner, join: false });
    await renderView(<NodesContent />, backend);
    await screen.findByRole('table');
    expect(backend.calls('enrolments')).toEqual([]);
  });
});
