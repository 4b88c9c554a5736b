import type {
  ContainerDetails,
  PodDetails,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fireEvent, screen, waitFor } from '@testing-library/react';
import { FakeBackend, refuse } from '../../../__testUtils__/FakeBackend';
import { FakeSignals } from '../../../__testUtils__/FakeSignals';
import { change, pod } from '../../../__testUtils__/fixtures';
import { click, poll, renderView } from '../../../__testUtils__/renderView';
import { saveFile } from '../../access/kubeconfig/saveFile';
import { PodsContent } from './PodsContent';

jest.mock('../../access/kubeconfig/saveFile');

const POD = 'pods/default/web-1';
const LOG = `${POD}/logs`;

const proxy: ContainerDetails = {
  name: 'proxy',
  type: 'main',
  image: 'proxy:1',
  state: 'Running',
  ready: true,
  restarts: 0,
};
const restarted: ContainerDetails = {
  ...proxy,
  name: 'app',
  restarts: 3,
  previous: { state: 'Terminated', reason: 'OOMKilled', exitCode: 137 },
};
const crashing: ContainerDetails = {
  ...restarted,
  state: 'Waiting',
  reason: 'CrashLoopBackOff',
  ready: false,
};

const expectLog = (text: string) =>
  waitFor(() =>
    expect(document.querySelector('[role=log]')?.textContent).toBe(text),
  );

describe('PodDrawer', () => {
  let backend: FakeBackend;
  let signals: FakeSignals;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    signals = new FakeSignals();
    backend.handlers[LOG] = ({ query }) =>
      new Response(`${query.container}, previous: ${query.previous}`);
  });
  afterEach(() => jest.useRealTimers());

  function setPod(containers: ContainerDetails[], rest?: Partial<PodDetails>) {
    backend.handlers[POD] = () => ({
      ...pod('web-1'),
      containers,
      conditions: [],
      events: [],
      ...rest,
    });
    signals.publish('edge-cluster:cluster:store-042', { part: 'pods' });
  }
  async function open(
    containers: ContainerDetails[],
    rest?: Partial<PodDetails>,
  ) {
    setPod(containers, rest);
    await renderView(<PodsContent />, backend, signals);
    await click('web-1');
    await screen.findByLabelText('Container');
  }
  /** A followed log that stays open. Gives the way to write to it. */
  function streamLog() {
    let stream: ReadableStreamDefaultController<Uint8Array>;
    const body = new ReadableStream({ start: made => (stream = made) });
    backend.handlers[LOG] = () => new Response(body);
    return (text: string) => stream.enqueue(new TextEncoder().encode(text));
  }

  it('opens on the cause and the log of the container that crashes', async () => {
    await open([proxy, crashing], {
      events: [{ ...change, message: 'Back-off restarting app' }],
      conditions: [{ type: 'Ready', status: 'False', reason: 'NotAllReady' }],
    });
    expect(screen.getByRole('alert')).toHaveTextContent(
      'Container app is not running: CrashLoopBackOff. Its last run ended with exit code 137 (OOMKilled).',
    );
    await expectLog('app, previous: false');
    expect(screen.getByText('Back-off restarting app')).toBeVisible();
    expect(screen.getByText('NotAllReady')).toBeVisible();

    fireEvent.change(screen.getByLabelText('Container'), {
      target: { value: 'proxy' },
    });
    await expectLog('proxy, previous: false');
    expect(screen.getByLabelText('Previous run')).toBeDisabled();
  });

  it('leads to the crashed run of a container that runs again', async () => {
    await open([restarted]);
    await click('Show the log of that run of app');
    await expectLog('app, previous: true');
    expect(screen.getByRole('log')).toHaveFocus();
    expect(screen.getByLabelText('Follow')).not.toBeChecked();
  });

  it('says why a pod has not started, and shows its log once it has', async () => {
    await open([{ ...proxy, state: 'Waiting' }], {
      conditions: [
        { type: 'PodScheduled', status: 'False', message: 'No room' },
      ],
    });
    expect(
      screen.getByText('No node has taken this pod.').parentElement,
    ).toHaveTextContent('No room');
    expect(screen.getByText(/has not started/)).toBeVisible();
    expect(backend.calls(LOG)).toEqual([]);
    setPod([proxy]);
    await expectLog('proxy, previous: false');
  });

  it('follows as plain text, and holds still when told to', async () => {
    const write = streamLog();
    await open([proxy]);
    write('<b>one</b> \u001b[3');
    write('1mhttps://example.com\n');
    await expectLog('<b>one</b> https://example.com\n');
    expect(screen.getByRole('log').children).toHaveLength(0);

    fireEvent.click(screen.getByLabelText('Follow'));
    write('two\n');
    await poll(2);
    await expectLog('<b>one</b> https://example.com\n');
    expect(backend.requests(LOG).map(init => init.signal?.aborted)).toEqual([
      true,
    ]);
  });

  it('keeps the last run, and says so, until a new one has lines', async () => {
    await open([crashing]);
    await expectLog('app, previous: false');
    backend.handlers[LOG] = () => new Response('');
    setPod([{ ...restarted, restarts: 4 }]);
    await poll(0.5);
    expect(backend.calls(LOG)).toHaveLength(2);
    await expectLog('app, previous: false');
    expect(screen.getByText(/has restarted since/)).toBeVisible();

    const write = streamLog();
    write('started');
    await poll();
    await expectLog('started');
    expect(screen.queryByText(/has restarted since/)).toBeNull();
    expect(
      screen.getByText('Container app was restarted.', { exact: false }),
    ).toBeVisible();
  });

  it('keeps only the end of a flood, and hangs up on Close', async () => {
    const write = streamLog();
    await open([proxy]);
    write(`${'old\n'.repeat(20_000)}${'new\n'.repeat(5_000)}`);
    await expectLog('new\n'.repeat(5_000));
    expect(screen.getByText(/^Earlier lines are left out/)).toBeVisible();
    await click('Close');
    expect(backend.requests(LOG)[0].signal?.aborted).toBe(true);
  });

  it('keeps the text through a failure, and resumes without repeating it', async () => {
    backend.handlers[LOG] = () => new Response('one\n');
    await open([proxy]);
    await expectLog('one\n');
    backend.handlers[LOG] = refuse(503, 'Error', 'The node does not answer');
    await screen.findByText('The node does not answer');
    await expectLog('one\n');
    backend.handlers[LOG] = () => new Response('one\ntwo\n');
    await expectLog('one\ntwo\n');
    expect(screen.queryByText('The node does not answer')).toBeNull();
  });

  it('keeps the log of a pod that is deleted', async () => {
    await open([crashing]);
    await expectLog('app, previous: false');
    backend.handlers[POD] = refuse(404, 'NotFoundError', 'No such pod');
    backend.handlers[LOG] = backend.handlers[POD];
    expect(await screen.findByText('This pod no longer exists.')).toBeVisible();
    await expectLog('app, previous: false');
  });

  it('downloads the chosen log at length, or says why not', async () => {
    await open([restarted]);
    fireEvent.click(screen.getByLabelText('Previous run'));
    await expectLog('app, previous: true');
    backend.handlers[LOG] = ({ query }) =>
      new Response(`${query.tailLines} lines`);
    await click('Download');
    await waitFor(() =>
      expect(saveFile).toHaveBeenCalledWith(
        'web-1.app.previous.log',
        '100000 lines',
      ),
    );

    backend.handlers[LOG] = refuse(503, 'Error', 'Timed out');
    await poll(0);
    await click('Download');
    expect(await screen.findByRole('alert')).toHaveTextContent('Timed out');
  });
});
