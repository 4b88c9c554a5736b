import { fireEvent, screen, within } from '@testing-library/react';
import { FakeBackend, refuse } from '../../../__testUtils__/FakeBackend';
import {
  cluster,
  editor,
  owner,
  stranger,
  viewer,
} from '../../../__testUtils__/fixtures';
import { click, poll, renderView } from '../../../__testUtils__/renderView';
import { KubeconfigContent } from './KubeconfigContent';

const enter = async (label: string, value: string) =>
  fireEvent.change(await screen.findByLabelText(label), { target: { value } });
const choicesOf = async (label: string) =>
  within(await screen.findByLabelText(label))
    .getAllByRole('option')
    .map(option => option.textContent);

describe('KubeconfigContent', () => {
  const route = 'POST kubeconfigs';
  let backend: FakeBackend;
  const bodies = () => backend.calls(route).map(call => call.body);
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
    expect(await choicesOf('Valid for')).toEqual([
      '10 minutes',
      '1 hour',
      '8 hours',
      '1 day',
      '2 days',
    ]);
    await poll(3);
    expect(bodies()).toEqual([]);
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
    expect(bodies()).toEqual([{ role: 'admin', ttl: '10m' }]);
    expect(document.body.innerHTML).not.toContain('secret-token');
  });

  it('copies, or says that the browser would not', async () => {
    backend.handlers['DELETE kubeconfigs/g1'] = () => ({ revoked: 1 });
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

  it.each([
    [() => ({ revoked: 1 }), 'that kubeconfig is revoked'],
    [refuse(503, 'Error', 'Timed out'), 'g1 could not be revoked'],
  ])(
    'revokes a kubeconfig that could not be copied (%#)',
    async (revoke, text) => {
      backend.handlers['DELETE kubeconfigs/g1'] = revoke;
      writeText.mockRejectedValueOnce(new Error('Denied'));
      await renderView(<KubeconfigContent />, backend);
      await click('Copy');
      expect(await screen.findByRole('alert')).toHaveTextContent(text);
      expect(backend.calls('DELETE kubeconfigs/g1')).toHaveLength(1);
    },
  );

  it('saves each role under a name of its own', async () => {
    await renderView(<KubeconfigContent />, backend);
    await enter('Role', 'view');
    await click('Download');
    await screen.findByText(/^Downloaded store-042.view.kubeconfig.*g1/);
    expect(follow.mock.contexts).toMatchObject([
      { download: 'store-042.view.kubeconfig' },
    ]);
    expect(
      screen.getByText(/chmod 600 store-042.view.kubeconfig/),
    ).toBeVisible();
  });

  it('offers no copy where there is no clipboard', async () => {
    Reflect.deleteProperty(window.navigator, 'clipboard');
    await renderView(<KubeconfigContent />, backend);
    await screen.findByRole('button', { name: 'Download' });
    expect(screen.queryByRole('button', { name: 'Copy' })).toBeNull();
  });

  it('says why none was issued, and can be tried again', async () => {
    const issue = backend.handlers[route];
    backend.handlers[route] = refuse(400, 'InputError', 'No namespace shop');
    await renderView(<KubeconfigContent />, backend);
    await click('Download');
    expect(await screen.findByRole('alert')).toHaveTextContent(
      'No namespace shop',
    );
    expect(follow).not.toHaveBeenCalled();

    backend.handlers[route] = issue;
    await click('Download');
    expect(await screen.findByText(/^Downloaded/)).toBeVisible();
  });

  it('has an owner name the namespaces for edit', async () => {
    await renderView(<KubeconfigContent />, backend);
    expect(await choicesOf('Role')).toEqual(['admin', 'edit', 'view']);
    expect(screen.queryByLabelText('Namespaces')).toBeNull();
    await enter('Role', 'edit');
    await click('Download');
    await screen.findByText('Choose at least one namespace.');
    await enter('Namespaces', 'shop, tills');
    await click('Download');
    await screen.findByText(/^Downloaded/);
    expect(bodies()).toEqual([
      { role: 'edit', namespaces: ['shop', 'tills'], ttl: '8h' },
    ]);
    expect(screen.getByText(/get pods$/)).toBeVisible();
  });

  it('offers an editor only their roles and namespaces', async () => {
    backend.handlers.permissions = () => editor;
    await renderView(<KubeconfigContent />, backend);
    expect(await choicesOf('Role')).toEqual(['edit', 'view']);
    expect(screen.queryByRole('textbox')).toBeNull();
    fireEvent.click(screen.getByRole('checkbox', { name: 'shop' }));
    await click('Download');
    await screen.findByText(/^Downloaded/);
    expect(bodies()).toEqual([
      { role: 'edit', namespaces: ['tills'], ttl: '8h' },
    ]);
  });

  it('lets go of a role that is withdrawn', async () => {
    await renderView(<KubeconfigContent />, backend);
    await enter('Role', 'edit');
    backend.handlers.permissions = () => viewer;
    await poll();
    await click('Download');
    await screen.findByText(/^Downloaded/);
    expect(bodies()).toEqual([{ role: 'view', ttl: '8h' }]);
  });

  it('downloads the OIDC kubeconfig only where it is on offer, and issues nothing', async () => {
    const name = 'Download for single sign-on';
    await renderView(<KubeconfigContent />, backend);
    await screen.findByLabelText('Role');
    expect(screen.queryByRole('button', { name })).toBeNull();

    backend.handlers.permissions = () => ({ ...stranger, oidc: true });
    await poll();
    expect(screen.queryByLabelText('Role')).toBeNull();
    await click(name);
    await poll();
    expect(follow.mock.contexts).toMatchObject([
      { download: 'store-042.oidc.kubeconfig' },
    ]);
    const saved = createObjectURL.mock.calls[0][0].text();
    await poll();
    expect(await saved).toBe('exec: oidc-login');
    expect(bodies()).toEqual([]);
  });

  it('says why the OIDC kubeconfig did not come', async () => {
    backend.handlers.permissions = () => ({ ...owner, oidc: true });
    backend.handlers['oidc-kubeconfig'] = refuse(503, 'Error', 'Timed out');
    await renderView(<KubeconfigContent />, backend);
    await click('Download for single sign-on');
    expect(await screen.findByRole('alert')).toHaveTextContent('Timed out');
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
