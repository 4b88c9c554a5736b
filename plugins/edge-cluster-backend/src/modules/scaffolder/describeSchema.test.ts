import { z } from 'zod';
import { describeSchema } from './describeSchema';

describe('describeSchema', () => {
  it('requires nothing of a group that a form may send empty', () => {
    const schema = z.object({ range: z.object({ min: z.int() }) });
    expect(describeSchema(schema)).toEqual({
      type: 'object',
      required: ['range'],
      properties: {
        range: { type: 'object', properties: { min: { type: 'integer' } } },
      },
    });
  });

  it('shows the items of a list, and gives free-form values no type', () => {
    const schema = z.object({
      list: z.array(z.record(z.string(), z.unknown())),
    });
    expect(describeSchema(schema, { nullable: true }).properties).toEqual({
      list: {
        type: ['array', 'null'],
        items: { type: ['object', 'null'], additionalProperties: {} },
      },
    });
  });
});
