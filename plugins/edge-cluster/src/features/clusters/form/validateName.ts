import { translationApiRef } from '@backstage/core-plugin-api/alpha';
import type { CustomFieldValidator } from '@backstage/plugin-scaffolder-react';
import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fieldsMessages } from '../../../messages/fields';
import { edgeClusterTranslationRef } from '../../../translation';
import { checkName, isTaken } from './checkName';
import { uiOption } from './formValues';

/** Holds the form back only for a name that is known to be taken. The template's schema checks its form. */
export const validateName: CustomFieldValidator<unknown> = async (
  value,
  validation,
  context,
) => {
  const { apiHolder } = context;
  const name = dnsLabelSchema.safeParse(value).data;
  const catalogNamespace = uiOption(context, 'catalogNamespace');
  const verdict =
    name && (await checkName(apiHolder, name, { catalogNamespace }));
  if (isTaken(verdict)) {
    const translation = apiHolder
      .get(translationApiRef)
      ?.getTranslation(edgeClusterTranslationRef);
    validation.addError(
      translation?.ready
        ? translation.t(`fields.name.${verdict}`)
        : fieldsMessages.fields.name[verdict],
    );
  }
};
