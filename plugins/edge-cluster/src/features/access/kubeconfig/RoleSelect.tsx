import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  roleSchema,
  type Role,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import TextField from '@material-ui/core/TextField';
import { useId } from 'react';
import { edgeClusterTranslationRef } from '../../../translation';

export function RoleSelect(props: {
  choices: Role[];
  value: Role;
  onChange(role: Role): void;
}): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  return (
    <TextField
      id={useId()}
      select
      SelectProps={{ native: true }}
      variant="outlined"
      size="small"
      label={t('roles.label')}
      helperText={t(`roles.${props.value}Hint`)}
      value={props.value}
      onChange={event => props.onChange(roleSchema.parse(event.target.value))}
    >
      {props.choices.map(role => (
        <option key={role}>{role}</option>
      ))}
    </TextField>
  );
}
