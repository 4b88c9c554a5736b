import { options } from '../../../__testUtils__/fixtures';
import { chosenDistribution } from './formValues';

describe('chosenDistribution', () => {
  const withoutK3s = {
    ...options,
    versions: [
      { distribution: 'kubernetes' as const, version: 'v1.34', default: true },
    ],
  };

  it('is the only one on offer, if the form names none', () => {
    expect(chosenDistribution({}, withoutK3s)).toBe('kubernetes');
  });

  it('is the one that the form names', () => {
    const formContext = { formData: { distribution: 'k3s' } };
    expect(chosenDistribution({ formContext }, withoutK3s)).toBe('k3s');
  });
});
