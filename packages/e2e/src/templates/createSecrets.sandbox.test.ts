import { guest, GUESTS, runTemplate, uniqueName } from '../harness';
import {
  CREATE,
  expectCompleted,
  readAsStranger,
  readTemplate,
  STORE,
} from './templates';

// Only the sandbox offers the add-on hello.

const values = { message: 'the-till-password' };

it("the create template takes an add-on's values from a secret, which no reader of the task sees", async () => {
  await readTemplate(CREATE);
  const name = uniqueName();

  const { id } = expectCompleted(
    await runTemplate(
      'guest',
      CREATE,
      { name, owner: GUESTS, sleeping: true, addons: [{ name: 'hello' }] },
      { addonValues: JSON.stringify({ hello: values }) },
    ),
  );

  expect((await guest.getCluster(name)).addons).toEqual([
    { name: 'hello', values },
  ]);
  const seen = await readAsStranger(id);
  expect(seen).toContain(name);
  expect(seen).not.toContain(values.message);
});

it.each([CREATE, STORE])(
  '%s starts no task with values among its parameters',
  async template => {
    await readTemplate(template);
    const addons = [{ name: 'hello', values }];

    await expect(
      runTemplate('guest', template, {
        name: uniqueName(),
        owner: GUESTS,
        addons,
      }),
    ).rejects.toThrow(/additional property.*values/);
  },
);
