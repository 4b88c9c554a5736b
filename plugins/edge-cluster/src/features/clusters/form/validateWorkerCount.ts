import { translationApiRef } from '@backstage/core-plugin-api/alpha';
import type { CustomFieldValidator } from '@backstage/plugin-scaffolder-react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { fieldsMessages } from '../../../messages/fields';
import { edgeClusterTranslationRef } from '../../../translation';
import { barsWorkers } from './barsWorkers';

/** The form's Next button waits for the options. */
const OPTIONS_TIMEOUT_MS = 4_000;

/** Holds the form back only for workers that are known to be refused. The create has the last word. */
export const validateWorkerCount: CustomFieldValidator<unknown> = async (
  count,
  validation,
  { apiHolder, formData },
) => {
  if (!count) {
    return;
  }
  const options = await apiHolder
    .get(edgeClusterApiRef)
    ?.getOptions({ signal: AbortSignal.timeout(OPTIONS_TIMEOUT_MS) })
    .catch(() => undefined);
  if (barsWorkers(options, formData)) {
    const translation = apiHolder
      .get(translationApiRef)
      ?.getTranslation(edgeClusterTranslationRef);
    validation.addError(
      translation?.ready
        ? translation.t('fields.workers.barred')
        : fieldsMessages.fields.workers.barred,
    );
  }
};
