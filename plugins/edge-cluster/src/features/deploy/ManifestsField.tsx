import { useTemplateSecrets } from '@backstage/plugin-scaffolder-react';
import TextField from '@material-ui/core/TextField';
import { useEffect } from 'react';
import type { FieldProps } from '../clusters/form/FieldProps';
import { uiOption } from '../clusters/form/formValues';

/** Anyone can read a task's parameters, so they get only the number of lines. The text goes in a secret. */
export function ManifestsField(field: FieldProps<number>): JSX.Element {
  const { schema, uiSchema, formData, onChange } = field;
  const { secrets, setSecrets } = useTemplateSecrets();
  const secret = uiOption(field, 'secret') ?? 'manifests';
  const text = secrets[secret] ?? '';
  const lines = text.trim() ? text.trim().split('\n').length : 0;
  // A task that is started over brings its number, but not its secret.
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
      helperText={uiSchema['ui:description'] ?? schema.description}
      value={text}
      onChange={event => setSecrets({ [secret]: event.target.value })}
      disabled={field.disabled || field.readonly}
      error={field.rawErrors.length > 0}
      inputProps={{ spellCheck: false }}
    />
  );
}
