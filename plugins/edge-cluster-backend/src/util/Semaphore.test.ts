import { Semaphore } from './Semaphore';

const { signal } = new AbortController();

describe('Turns', () => {
  it('hands turns on in order, past those who have given up', async () => {
    const turns = new Semaphore(1, 3);
    const endFirst = await turns.take(signal);
    const impatient = new AbortController();
    const gone = turns.take(impatient.signal);
    const order: string[] = [];
    const others = ['a', 'b'].map(async name => {
      const end = await turns.take(signal);
      order.push(name);
      end();
    });
    await expect(turns.take(signal)).rejects.toThrow('3 requests already wait');
    impatient.abort(new Error('too late'));
    await expect(gone).rejects.toThrow('too late');
    expect(order).toEqual([]);

    endFirst();
    await Promise.all(others);
    expect(order).toEqual(['a', 'b']);
    await expect(turns.take(signal)).resolves.toBeDefined();
  });
});
