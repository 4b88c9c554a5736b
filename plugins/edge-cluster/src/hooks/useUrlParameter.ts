import { useSearchParams } from 'react-router-dom';

/** State that lives in one parameter of the URL, so that Back and a shared link restore it. */
export function useUrlParameter(
  name: string,
): [value: string | undefined, set: (value?: string) => void] {
  const [params, setParams] = useSearchParams();
  function set(value?: string): void {
    const others = [...params].filter(([other]) => other !== name);
    setParams(value ? [...others, [name, value]] : others);
  }
  return [params.get(name)?.trim() || undefined, set];
}
