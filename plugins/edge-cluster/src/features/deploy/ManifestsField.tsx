import { useTemplateSecrets } from '@backstage/plugin-scaffolder-react';
import TextField from '@material-ui/core/TextField';
import { useEffect, useMemo } from 'react';
import { isMap, parseAllDocuments } from 'yaml';
import { useTranslation } from '../../translation';
import type { FieldProps } from '../clusters/form/FieldProps';
import { uiOption } from '../clusters/form/formValues';

/** Finds a syntax error, or the lack of any object. The task checks the rest before it creates anything. */
function findProblem(text: string, emptyText: string): string | undefined {
  const documents = parseAllDocuments(text, { uniqueKeys: false });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    // The other lines of the message quote the text.
    return error.message.split(/:?\n/)[0];
  }
  const hasObject = documents.some(({ contents }) => isMap(contents));
  return hasObject ? undefined : emptyText;
}

/** Anyone can read a task's parameters, so the parameter holds only the number of lines. The text goes in a secret. */
export function ManifestsField(field: FieldProps<number>): JSX.Element {
  const { schema, uiSchema, formData, onChange } = field;
  const { secrets, setSecrets } = useTemplateSecrets();
  const secret = uiOption(field, 'secret') ?? 'manifests';
  const text = secrets[secret] ?? '';
  const { t } = useTranslation();
  const emptyText = t('fields.manifests.noObject');
  const problem = useMemo(
    () => text.trim() && findProblem(text, emptyText),
    [text, emptyText],
  );
  // The template's schema refuses 0 lines, which holds the form back.
  const lines = text.trim() && !problem ? text.trim().split('\n').length : 0;
  // A task that is started over has the number of lines, but not the secret.
  useEffect(() => {
    if (formData !== lines) {
      onChange(lines);
    }
  }, [formData, lines, onChange]);
  return (
    <TextField
      id={field.idSchema.$id}
      multiline
      minRows={14}
      maxRows={28}
      label={uiSchema['ui:title'] ?? schema.title ?? field.name}
      helperText={problem || (uiSchema['ui:description'] ?? schema.description)}
      value={text}
      onChange={event => setSecrets({ [secret]: event.target.value })}
      disabled={field.disabled || field.readonly}
      error={Boolean(problem) || field.rawErrors.length > 0}
      inputProps={{ spellCheck: false }}
    />
  );
}
