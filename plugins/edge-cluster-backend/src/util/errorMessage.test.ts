import { errorMessage, stackOf } from './errorMessage';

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

describe('stackOf', () => {
  it("keeps a bug's stack, and leaves out that of an outage", () => {
    expect(stackOf(new TypeError('x is not a function')).stack).toContain(
      'errorMessage.test',
    );
    expect(stackOf(new Error('no answer within 15 s'))).toEqual({});
  });
});
