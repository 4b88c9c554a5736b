import { withAddonValues } from './addonValues';

const request = {
  name: 'store-042',
  owner: 'group:default/retail',
  addons: [
    { name: 'hello' },
    { name: 'constructor' },
    { name: 'own', values: { a: 1 } },
  ],
};

it('gives each add-on the values under its name', () => {
  expect(withAddonValues(request, '{"hello":{"message":""}}').addons).toEqual([
    { name: 'hello', values: { message: '' } },
    { name: 'constructor' },
    { name: 'own', values: { a: 1 } },
  ]);
});

it.each([
  ['{"hello": hunter2}', 'must be a JSON object'],
  ['{"hello": "hunter2"}', 'must be a JSON object'],
  ['{"other": {"a": "hunter2"}}', 'other must be in addons'],
  ['{"own": {"a": "hunter2"}}', 'with no values there'],
])('refuses %s without quoting a value', (text, message) => {
  expect(() => withAddonValues(request, text)).toThrow(message);
  expect(() => withAddonValues(request, text)).not.toThrow('hunter2');
});
