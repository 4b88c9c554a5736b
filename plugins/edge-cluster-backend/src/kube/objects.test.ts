import { Kinds } from './objects';

it.each([
  [Kinds.Pod, 'pods'],
  [Kinds.Endpoints, 'endpoints'],
  [Kinds.NetworkPolicy, 'networkpolicies'],
  [Kinds.ServiceCIDR, 'servicecidrs'],
  [Kinds.StorageClass, 'storageclasses'],
])('knows the plural of %j', (type, plural) => {
  expect(type.plural).toBe(plural);
});
