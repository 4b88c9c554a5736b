import { LogTail } from './LogTail';

describe('LogTail', () => {
  it.each([
    ['nothing', [], '', false],
    ['lines that come in pieces', ['\no', 'ne\ntw', 'o'], '\none\ntwo', false],
    ['the last lines', ['a\nb\nc\nd\n'], 'b\nc\nd\n', true],
    ['the last of many blank lines', ['\n'.repeat(50)], '\n\n\n', true],
    ['whole lines', ['123456\nabcdef\n'], 'abcdef\n', true],
    ['the end of a long line', ['x'.repeat(99), 'end'], 'xxxxxxxend', true],
  ])('keeps %s', (_, pieces, text, cut) => {
    const tail = new LogTail({ lines: 3, characters: 10 });
    pieces.forEach(piece => tail.append(piece));
    expect(tail.read()).toEqual({ text, cut });
  });
});
