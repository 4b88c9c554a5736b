import { fireEvent, screen } from '@testing-library/react';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { FakeSignals } from '../../__testUtils__/FakeSignals';
import { node, page, pod, service } from '../../__testUtils__/fixtures';
import { History } from '../../__testUtils__/History';
import { cellsOf, poll, renderView } from '../../__testUtils__/renderView';
import { NodesContent } from '../../features/nodes';
import { PodsContent } from '../../features/views/pods';
import { ServicesContent } from '../../features/views/services';

const click = (name: string) =>
  fireEvent.click(screen.getByRole('button', { name }));
const type = (label: string, value: string) =>
  fireEvent.change(screen.getByLabelText(label), { target: { value } });

describe('ResourceTable', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
  });
  afterEach(() => jest.useRealTimers());

  const lastQuery = () => backend.calls('pods').at(-1)?.query;

  async function openSecondPage() {
    backend.handlers.pods = ({ query }) =>
      query.cursor ? page([pod('last')], 26) : page([pod('first')], 26, 'c1');
    await renderView(<PodsContent />, backend);
    await screen.findByText('first');
    click('Next page');
    await screen.findByText('last');
  }

  it("shows a pod's ready count, status and restarts as given", async () => {
    jest.setSystemTime(new Date('2026-01-01T03:20:00Z'));
    backend.handlers.pods = () =>
      page([
        pod('web-1', {
          ready: '1/2',
          status: 'Init:CrashLoopBackOff',
          restarts: 7,
          node: 'worker-0',
        }),
        pod('web-2'),
      ]);
    await renderView(<PodsContent />, backend);
    expect(await cellsOf('web-1')).toEqual([
      'web-1',
      'default',
      '1/2',
      'Init:CrashLoopBackOff',
      '7',
      'worker-0',
      '–',
      '3h20m',
    ]);
    expect((await cellsOf('web-2'))[4]).toBe('0');
  });

  it('shows nodes, with no namespace filter', async () => {
    jest.setSystemTime(new Date('2026-01-01T03:20:30Z'));
    const reported = {
      cpu: 4,
      memory: 8 * 2 ** 30,
      lastSeenAt: '2026-01-01T00:00:00Z',
    };
    backend.handlers.nodes = () => page([{ ...node, ...reported }]);
    await renderView(<NodesContent />, backend);
    expect((await cellsOf('worker-0')).slice(1, -2)).toEqual([
      'Ready,SchedulingDisabled',
      'Worker',
      '–',
      'v1.34.10',
      '192.0.2.21',
      'Debian 12, arm644 CPU, 8Gi',
      '3h20m',
    ]);
    expect(screen.queryByLabelText('Namespace')).toBeNull();
  });

  it('shows services', async () => {
    backend.handlers.services = () =>
      page([{ ...service, endpoints: { ready: 1, total: 2 } }]);
    await renderView(<ServicesContent />, backend);
    expect((await cellsOf('checkout')).slice(1, -1)).toEqual([
      'shop',
      'NodePort',
      '10.53.0.7',
      '–',
      '80:30080/TCP, 53/UDP',
      '1/2',
    ]);
  });

  it('says that the address of a LoadBalancer is pending', async () => {
    backend.handlers.services = () =>
      page([{ ...service, type: 'LoadBalancer' }]);
    await renderView(<ServicesContent />, backend);
    expect((await cellsOf('checkout'))[4]).toBe('<pending>');
  });

  it('keeps the search, the page and the open pod in the URL, for Back', async () => {
    const query = () => screen.getByTestId('query').textContent;
    backend.handlers.pods = call =>
      call.query.cursor
        ? page([pod('last')], 26)
        : page([pod('first')], 26, 'c1');
    await renderView(
      <>
        <PodsContent />
        <History />
      </>,
      backend,
    );
    await screen.findByText('first');
    type('Search', 'st');
    await poll(0.2);
    await poll(0);
    click('Next page');
    fireEvent.click(await screen.findByText('last'));
    expect(query()).toBe('?q=st&after=c1&pod=default%2Flast');

    fireEvent.click(screen.getByText('Back'));
    expect(screen.queryByRole('dialog')).toBeNull();
    expect(screen.getByText('last')).toBeVisible();
    fireEvent.click(screen.getByText('Back'));
    await screen.findByText('first');
    expect(query()).toBe('?q=st');
  });

  it('opens where a URL points, and ignores what the list does not take', async () => {
    const url =
      '/?q=web&after=c1&namespace=shop&node=till-1&limit=7&sort=colour';
    await renderView(<ServicesContent />, backend, undefined, url);
    expect(await screen.findByLabelText('Search')).toHaveValue('web');
    expect(backend.calls('services')[0].query).toEqual({
      q: 'web',
      cursor: 'c1',
      namespace: 'shop',
      limit: '25',
    });
  });

  it('pages by cursor, and refreshes the page that it is on', async () => {
    await openSecondPage();
    await poll();
    expect(lastQuery()).toEqual({ limit: '25', cursor: 'c1' });
    expect(screen.getByText('26–26 of 26')).toBeVisible();
    expect(screen.getByRole('button', { name: 'Next page' })).toBeDisabled();

    click('Previous page');
    await screen.findByText('first');
    expect(lastQuery()).toEqual({ limit: '25' });
  });

  it('keeps Next enabled while a page loads, and skips no page', async () => {
    backend.handlers.pods = ({ query }) =>
      query.cursor ? new Promise(() => {}) : page([pod('first')], 60, 'c1');
    await renderView(<PodsContent />, backend);
    await screen.findByText('first');
    click('Next page');
    await poll(0);
    expect(screen.getByRole('button', { name: 'Next page' })).toBeEnabled();
    click('Next page');
    expect(screen.getByText('26–50 of 60')).toBeVisible();
  });

  it('starts over with another page size', async () => {
    await openSecondPage();
    fireEvent.mouseDown(screen.getByText('25'));
    fireEvent.click(screen.getByRole('option', { name: '100' }));
    await screen.findByText('first');
    expect(lastQuery()).toEqual({ limit: '100' });
  });

  it.each([
    ['has emptied', () => page([], 1)],
    ['has a cursor that is refused', refuse(400, 'InputError', 'Bad cursor')],
  ])('steps back from a page that %s', async (_, secondPage) => {
    await openSecondPage();
    backend.handlers.pods = call =>
      call.query.cursor ? secondPage(call) : page([pod('first')]);
    await poll();
    expect(await screen.findByText('1–1 of 1')).toBeVisible();
  });

  it('sorts on the server, from the first page', async () => {
    await openSecondPage();
    for (const [column, sort, order] of [
      ['Restarts', 'restarts', 'ascending'],
      ['Restarts', '-restarts', 'descending'],
      ['Age', '-createdAt', 'ascending'],
    ]) {
      click(column);
      await poll(0);
      expect(lastQuery()).toEqual({ limit: '25', sort });
      expect(
        screen.getByRole('columnheader', { name: column }),
      ).toHaveAttribute('aria-sort', order);
    }
  });

  it('searches on the server once typing pauses', async () => {
    await openSecondPage();
    backend.handlers.pods = () => page([]);
    type('Search', 'w');
    type('Search', 'web ');
    expect(await screen.findByText('Nothing matches')).toBeVisible();
    expect(lastQuery()).toEqual({ limit: '25', q: 'web' });
    expect(backend.calls('pods').map(call => call.query.q)).not.toContain('w');
  });

  it('filters pods by node', async () => {
    await openSecondPage();
    backend.handlers.pods = ({ query }) =>
      page(query.node === 'till-1.shop' ? [pod('on-till')] : []);
    type('Node', 'till-1.shop');
    expect(await screen.findByText('on-till')).toBeVisible();
    type('Node', 'till-2');
    expect(await screen.findByText('Nothing matches')).toBeVisible();
    type('Node', 'Till!');
    expect(await screen.findByText('Not a node name')).toBeVisible();
  });

  it.each([
    ['nodes', NodesContent, node],
    ['pods', PodsContent, pod('web-1')],
    ['services', ServicesContent, service],
  ] as const)('shows a change of %s on a signal', async (part, Tab, row) => {
    const signals = new FakeSignals();
    await renderView(<Tab />, backend, signals);
    await screen.findByText(row.name);
    backend.handlers[part] = () => page([{ ...row, name: 'newcomer' }]);
    signals.publish('edge-cluster:cluster:store-042', { part });
    await poll(0.1);
    expect(screen.getByText('newcomer')).toBeVisible();
  });

  it('filters by namespace, and does not send what cannot be one', async () => {
    await openSecondPage();
    type('Namespace', 'shop');
    await screen.findByText('first');
    expect(lastQuery()).toEqual({ limit: '25', namespace: 'shop' });

    type('Namespace', 'Shop!');
    await screen.findByText('Not a namespace name');
    await poll();
    expect(lastQuery()).toEqual({ limit: '25', namespace: 'shop' });
  });
});
