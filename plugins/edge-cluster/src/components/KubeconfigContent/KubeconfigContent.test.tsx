import { fireEvent, screen } from '@testing-library/react';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { cluster } from '../../__testUtils__/fixtures';
import { click, poll, renderView } from '../../__testUtils__/renderView';
import { KubeconfigContent } from './KubeconfigContent';

describe('KubeconfigContent', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
  });
  afterEach(() => jest.useRealTimers());

  // jsdom has neither object URLs nor a clipboard.
  const createObjectURL = jest.fn<string, [Blob]>(() => 'blob:kubeconfig');
  const revokeObjectURL = jest.fn();
  const writeText = jest.fn();
  const follow = jest
    .spyOn(HTMLAnchorElement.prototype, 'click')
    .mockImplementation();
  beforeEach(() => {
    jest.clearAllMocks();
    Object.assign(URL, { createObjectURL, revokeObjectURL });
    Object.assign(window.navigator, { clipboard: { writeText } });
  });

  it('offers lives within the limits, and issues nothing unasked', async () => {
    await renderView(<KubeconfigContent />, backend);
    expect(await screen.findByLabelText('Valid for')).toHaveDisplayValue(
      '8 hours',
    );
    expect(
      screen.getAllByRole('option').map(option => option.textContent),
    ).toEqual(['10 minutes', '1 hour', '8 hours', '1 day', '2 days']);
    await poll(3);
    expect(backend.calls('kubeconfigs')).toEqual([]);
    expect(backend.calls('options')).toHaveLength(1);
  });

  it('downloads one file with the chosen life, and keeps nothing of it', async () => {
    await renderView(<KubeconfigContent />, backend);
    fireEvent.change(await screen.findByLabelText('Valid for'), {
      target: { value: '600' },
    });
    await click('Download');
    expect(await screen.findByRole('status')).toHaveTextContent(
      /Downloaded store-042.kubeconfig. It expires on .*2031/,
    );
    expect(follow.mock.contexts).toEqual([
      expect.objectContaining({
        download: 'store-042.kubeconfig',
        href: 'blob:kubeconfig',
      }),
    ]);

    const saved = createObjectURL.mock.calls[0][0].text();
    await poll(4);
    expect(await saved).toBe('token: secret-token');
    expect(revokeObjectURL).toHaveBeenCalledWith('blob:kubeconfig');
    expect(backend.calls('kubeconfigs').map(call => call.body)).toEqual([
      { ttl: '10m' },
    ]);
    expect(document.body.innerHTML).not.toContain('secret-token');
  });

  it('copies, or says that the browser would not', async () => {
    await renderView(<KubeconfigContent />, backend);
    await click('Copy');
    await screen.findByText(/^Copied/);
    expect(writeText).toHaveBeenCalledWith('token: secret-token');

    writeText.mockRejectedValueOnce(new Error('Denied'));
    await click('Copy');
    expect(await screen.findByRole('alert')).toHaveTextContent(
      'Use Download instead',
    );
  });

  it('offers no copy where there is no clipboard', async () => {
    Reflect.deleteProperty(window.navigator, 'clipboard');
    await renderView(<KubeconfigContent />, backend);
    await screen.findByRole('button', { name: 'Download' });
    expect(screen.queryByRole('button', { name: 'Copy' })).toBeNull();
  });

  it('can be tried again after a failure, but not after a refusal', async () => {
    backend.handlers.kubeconfigs = refuse(
      503,
      'ServiceUnavailableError',
      'Timed out',
    );
    await renderView(<KubeconfigContent />, backend);
    await click('Download');
    expect(await screen.findByRole('alert')).toHaveTextContent('Timed out');

    backend.handlers.kubeconfigs = refuse(
      403,
      'NotAllowedError',
      'Owners only',
    );
    await click('Download');
    await screen.findByText('You do not have access to this cluster');
    expect(screen.queryByRole('button', { name: 'Download' })).toBeNull();
    expect(follow).not.toHaveBeenCalled();
  });

  it('waits for the API to come up', async () => {
    backend.handlers.cluster = () =>
      cluster({ phase: 'Provisioning', apiFirstUpAt: undefined });
    await renderView(<KubeconfigContent />, backend);
    await screen.findByText('The cluster is still provisioning');
    backend.handlers.cluster = () => cluster();
    await poll();
    expect(
      await screen.findByRole('button', { name: 'Download' }),
    ).toBeEnabled();
  });
});
