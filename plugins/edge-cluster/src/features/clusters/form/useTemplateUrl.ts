import { useRouteRef } from '@backstage/core-plugin-api';
import { templateRouteRef } from '../../../routes';

/** Makes the address of a template's form, with these values filled in. Undefined in an app that has no scaffolder. */
export function useTemplateUrl():
  | ((templateName: string, values?: object) => string)
  | undefined {
  const route = useRouteRef(templateRouteRef);
  return (
    route &&
    ((templateName, values) => {
      const path = route({ namespace: 'default', templateName });
      return values
        ? `${path}?formData=${encodeURIComponent(JSON.stringify(values))}`
        : path;
    })
  );
}
