import { OpenLogs } from './OpenLogs';

it.each<[string, number, (index: number) => [string, string]]>([
  ['ada', 8, index => ['ada', `c${index}`]],
  ['The cluster "store"', 24, index => [`u${index}`, 'store']],
  ['The backend', 256, index => [`u${index}`, `c${index}`]],
])('%s has at most %d logs open', (holder, most, logOf) => {
  const logs = new OpenLogs();
  const [close] = Array.from({ length: most }, (_, index) =>
    logs.add(...logOf(index)),
  );
  const oneMore = () => logs.add(...logOf(most));
  expect(oneMore).toThrow(`${holder} has ${most} logs open`);
  close();
  expect(oneMore).not.toThrow();
});
