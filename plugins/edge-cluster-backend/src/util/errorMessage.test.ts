import { errorMessage } from './errorMessage';

describe('errorMessage', () => {
  it.each([
    ['refused', new Error('refused')],
    [
      'ECONNREFUSED',
      Object.assign(new AggregateError([]), { code: 'ECONNREFUSED' }),
    ],
    ['TypeError', new TypeError()],
    ['plain text', 'plain text'],
  ])('gives %j', (message, error) => {
    expect(errorMessage(error)).toBe(message);
  });
});
