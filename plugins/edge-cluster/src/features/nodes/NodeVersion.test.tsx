import { screen } from '@testing-library/react';
import { FakeBackend } from '../../__testUtils__/FakeBackend';
import { node, page } from '../../__testUtils__/fixtures';
import { cellsOf, renderView } from '../../__testUtils__/renderView';
import { NodesContent } from './NodesContent';

describe('a node that lags the servers', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it.each([
    ['patch', 'Older patch than the servers', 'neutral'],
    ['minor', 'Older minor than the servers', 'warning'],
    ['unsupported', 'Too old for the servers', 'error'],
  ] as const)('is marked for a lag of %s', async (lag, text, tone) => {
    const backend = new FakeBackend();
    backend.handlers.nodes = () => page([{ ...node, lag }]);
    await renderView(<NodesContent />, backend);
    expect(await cellsOf('worker-0')).toContain(`v1.34.10${text}`);
    expect(screen.getByText(text).querySelector('i')?.className).toContain(
      tone,
    );
  });
});
