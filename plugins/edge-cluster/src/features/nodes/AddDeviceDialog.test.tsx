import { fireEvent, screen, waitFor } from '@testing-library/react';
import { acceptAndSubmit } from '../../__testUtils__/dialog';
import { FakeBackend, losing, refuse } from '../../__testUtils__/FakeBackend';
import {
  cluster,
  joinToken,
  options,
  page,
} from '../../__testUtils__/fixtures';
import { click, poll, renderView } from '../../__testUtils__/renderView';
import { saveFile } from '../../utils/saveFile';
import { NodesContent } from './NodesContent';

jest.mock('../../utils/saveFile');

const type = (label: string, value: string) =>
  fireEvent.change(screen.getByLabelText(label), { target: { value } });

describe('Add device', () => {
  const route = 'POST join-tokens';
  const command = 'join --token abc123.secret';
  const cloudInit = '#cloud-config abc123.secret';
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers[route] = () => {
      backend.handlers['join-tokens'] = () => page([joinToken]);
      return {
        ...joinToken,
        token: 'abc123.secret',
        command,
        cloudInit,
        warnings: ['Workers cannot be reached'],
      };
    };
  });
  afterEach(() => jest.useRealTimers());

  async function open() {
    await renderView(<NodesContent />, backend);
    await click('Add device');
    await screen.findByLabelText('Valid for');
  }
  const bodies = () => backend.calls(route).map(call => call.body);

  it('is what an empty list points to', async () => {
    backend.handlers.nodes = () => page([]);
    await renderView(<NodesContent />, backend);
    expect(await screen.findByText(/Choose Add device/)).toBeVisible();
    expect(screen.getByRole('button', { name: 'Add device' })).toBeEnabled();
  });

  it('is not offered to those who may not look inside', async () => {
    backend.handlers.nodes = refuse(403, 'NotAllowedError', 'Owners only');
    await renderView(<NodesContent />, backend);
    await screen.findByText('Owners only');
    expect(screen.queryByRole('button', { name: 'Add device' })).toBeNull();
  });

  it.each([
    ['1d', '1 hour', ['10 minutes', '1 hour', '8 hours', '1 day']],
    ['5m', '5 minutes', ['5 minutes']],
  ])('offers lives up to %s', async (maxJoinTokenTtl, first, all) => {
    backend.handlers.options = () => ({
      ...options,
      limits: { ...options.limits, maxJoinTokenTtl },
    });
    await open();
    expect(screen.getByLabelText('Valid for')).toHaveDisplayValue(first);
    expect(
      screen.getAllByRole('option').map(option => option.textContent),
    ).toEqual(all);
    expect(bodies()).toEqual([]);
  });

  it('shows the command once, with its expiry and warnings', async () => {
    await open();
    await click('Get command');
    await screen.findByText(command);
    expect(bodies()).toEqual([{ ttl: '1h' }]);
    expect(screen.getByRole('dialog')).toHaveTextContent(
      /Workers cannot be reached.*as root.*until .*2031/,
    );
    expect(screen.getByRole('button', { name: 'Copy command' })).toBeEnabled();

    await click('Done');
    await screen.findByText('abc123');
    await click('Add device');
    await screen.findByLabelText('Valid for');
    expect(
      JSON.stringify([document.body.innerHTML, localStorage, sessionStorage]),
    ).not.toContain('secret');
  });

  it('also gives the command as a cloud-init file', async () => {
    await open();
    await click('Get command');
    expect(
      await screen.findByRole('region', { name: 'cloud-init file' }),
    ).toHaveTextContent(cloudInit);
    expect(
      screen.getByRole('button', { name: 'Copy cloud-init file' }),
    ).toBeEnabled();
    await click('Download cloud-init file');
    expect(saveFile).toHaveBeenCalledWith('user-data', cloudInit);
  });

  it('offers a year only while the token has a name or needs approval', async () => {
    await open();
    type('Node name', 'till-1');
    type('Valid for', String(365 * 86_400));
    expect(screen.getByLabelText('Valid for')).toHaveDisplayValue('365 days');
    type('Node name', '');
    expect(screen.getByLabelText('Valid for')).toHaveDisplayValue('1 hour');

    fireEvent.click(screen.getByLabelText(/waits until it is approved/));
    type('Machines', '3');
    await click('Get command');
    await waitFor(() =>
      expect(bodies()).toEqual([
        { ttl: '365d', maxUses: 3, requireApproval: true },
      ]),
    );
  });

  it('issues a command for a cluster with worker pods once the loss is accepted', async () => {
    backend.handlers[route] = losing(
      { kind: 'Network', name: 'store-042', message: 'DNS would break' },
      backend.handlers[route],
    );
    await open();
    await click('Get command');
    expect(await screen.findByLabelText('Losses')).toHaveTextContent(
      'DNS would break',
    );
    await acceptAndSubmit();
    expect(await screen.findByText(command)).toBeVisible();
  });

  it('keeps the command on screen when the table gives way', async () => {
    await open();
    await click('Get command');
    await screen.findByText(command);
    backend.handlers.cluster = () => cluster({ phase: 'Deleting' });
    await poll();
    await screen.findByText('The cluster is being deleted');
    expect(screen.getByText(command)).toBeInTheDocument();
  });

  it('sends what was filled in, once the labels can be read', async () => {
    await open();
    type('Valid for', '600');
    type('Node name', ' till-1 ');
    type('Node IP', '192.0.2.7');
    type('Description', 'Front tills');
    type('Labels', 'floor');
    await click('Get command');
    expect(screen.getByLabelText('Labels')).toBeInvalid();

    type('Labels', 'floor=1, lane=2');
    await click('Get command');
    await waitFor(() =>
      expect(bodies()).toEqual([
        {
          ttl: '10m',
          nodeName: 'till-1',
          nodeIp: '192.0.2.7',
          description: 'Front tills',
          labels: { floor: '1', lane: '2' },
        },
      ]),
    );
  });

  it.each([
    [400, 'InputError', 'nodeName: must be a lower-case DNS name'],
    [409, 'ConflictError', 'Devices cannot reach a ClusterIP address'],
  ])(
    "shows a %d in the backend's words, and keeps the form",
    async (status, name, message) => {
      backend.handlers[route] = refuse(status, name, message);
      await open();
      type('Node name', 'Till');
      await click('Get command');
      expect(await screen.findByRole('alert')).toHaveTextContent(message);
      expect(screen.getByLabelText('Node name')).toHaveValue('Till');
    },
  );
});
