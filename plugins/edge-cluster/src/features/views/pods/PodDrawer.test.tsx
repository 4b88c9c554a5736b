import type {
  ContainerDetails,
  PodDetails,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fireEvent, screen, waitFor } from '@testing-library/react';
import { FakeBackend, refuse } from '../../../__testUtils__/FakeBackend';
import { FakeSignals } from '../../../__testUtils__/FakeSignals';
import { change, pod } from '../../../__testUtils__/fixtures';
import { click, poll, renderView } from '../../../__testUtils__/renderView';
import { saveFile } from '../../../utils/saveFile';
import { PodsContent } from './PodsContent';

jest.mock('../../../utils/saveFile');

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
    jest.mocked(saveFile).mockClear();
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

  it('saves the lines on screen if the pod is gone', async () => {
    await open([proxy]);
    await expectLog('proxy, previous: false');
    backend.handlers[LOG] = refuse(404, 'NotFoundError', 'No such pod');
    await click('Download');
    await screen.findByText(/holds only the lines on screen/);
    expect(saveFile).toHaveBeenCalledWith(
      'web-1.proxy.log',
      'proxy, previous: false',
    );
  });

  it.each([
    { restarts: 4 },
    { previous: { ...restarted.previous, since: '2027-01-01T00:05:00Z' } },
  ])('shows the newer previous run after another crash: %j', async next => {
    await open([restarted]);
    await click('Show the log of that run of app');
    await expectLog('app, previous: true');
    backend.handlers[LOG] = () => new Response('fourth run');
    setPod([{ ...restarted, ...next }]);
    await expectLog('fourth run');
    expect(backend.calls(LOG).at(-1)?.query.previous).toBe('true');
  });

  it('shows the crashed run when asked to, although the log is held still', async () => {
    await open([crashing]);
    await expectLog('app, previous: false');
    fireEvent.click(screen.getByLabelText('Follow'));
    backend.handlers[LOG] = () => new Response('fourth run');
    setPod([{ ...crashing, restarts: 4 }]);
    await screen.findByText(/has restarted since/);
    await click('Show the log of that run of app');
    await expectLog('fourth run');
    expect(screen.queryByText(/has restarted since/)).toBeNull();
  });

  it.each([
    [3_000, 3_000, false],
    [5_000, 5_000, false],
    [9_000, 5_000, true],
  ])(
    'of %d lines shows %d, and says if any are left out',
    async (printed, shown, cut) => {
      backend.handlers[LOG] = ({ query }) =>
        new Response(
          'line\n'.repeat(Math.min(printed, Number(query.tailLines))),
        );
      await open([proxy]);
      await expectLog('line\n'.repeat(shown));
      expect(screen.queryByText(/^Earlier lines/) !== null).toBe(cut);
    },
  );

  it('tells a log that is loading from one without lines', async () => {
    let answer: (response: Response) => void = () => {};
    backend.handlers[LOG] = () => new Promise(resolve => (answer = resolve));
    await open([proxy]);
    await poll();
    expect(screen.getByText('Loading the log…')).toBeVisible();
    answer(new Response(new ReadableStream()));
    expect(await screen.findByText('No lines yet.')).toBeVisible();
  });

  it('shows a notice and saves no file for a log that the node has lost', async () => {
    backend.handlers[LOG] = refuse(409, 'ConflictError', 'The log is lost');
    await open([crashing]);
    await screen.findByText('The log is lost');
    await click('Download');
    await screen.findByText('The log was not downloaded.');
    expect(saveFile).not.toHaveBeenCalled();
  });

  it("opens on the log of the pod's default container", async () => {
    await open([proxy, { ...proxy, name: 'app' }], { defaultContainer: 'app' });
    await expectLog('app, previous: false');
    expect(screen.getByLabelText('Container')).toHaveValue('app');
  });

  it('names the exit code of a loop that exits with 0', async () => {
    const previous = {
      state: 'Terminated',
      reason: 'Completed',
      exitCode: 0,
    } as const;
    await open([{ ...crashing, previous }]);
    expect(screen.getByRole('alert')).toHaveTextContent(
      'exit code 0 (Completed)',
    );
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
