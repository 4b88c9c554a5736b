import FormControl from '@material-ui/core/FormControl';
import FormGroup from '@material-ui/core/FormGroup';
import FormHelperText from '@material-ui/core/FormHelperText';
import Typography from '@material-ui/core/Typography';
import { useId } from 'react';
import { CheckField } from '../../../components/common/CheckField';
import { Field } from '../../../components/common/Field';
import { useTranslation } from '../../../translation';
import type {
  NamespaceChoice,
  NamespaceInput,
  Offer,
} from './chooseNamespaces';

export interface NamespacesFieldProps {
  offer: Offer;
  value: NamespaceInput;
  problem: NamespaceChoice['problem'];
  onChange(value: NamespaceInput): void;
}

/** Boxes to tick where only some namespaces are on offer, and free text where any is. */
export function NamespacesField(
  props: NamespacesFieldProps,
): JSX.Element | null {
  const { offer, value, problem, onChange } = props;
  const { t } = useTranslation();
  const id = useId();
  if (offer.role === 'admin') {
    return null;
  }
  const label = t('kubeconfig.namespaces.label');
  const complaint = problem && t(`kubeconfig.namespaces.${problem}`);
  if (!offer.namespaces) {
    return (
      <Field
        label={label}
        hint={t(`kubeconfig.namespaces.${offer.role}Hint`)}
        problem={complaint}
        value={value.text}
        onChange={text => onChange({ ...value, text })}
      />
    );
  }

  function tick(name: string, ticked: boolean): void {
    const others = value.unticked.filter(other => other !== name);
    onChange({ ...value, unticked: ticked ? others : [...others, name] });
  }
  return (
    <FormControl role="group" aria-labelledby={id} error={Boolean(problem)}>
      <Typography id={id} variant="caption" color="textSecondary">
        {label}
      </Typography>
      <FormGroup row>
        {offer.namespaces.map(name => (
          <CheckField
            key={name}
            label={name}
            checked={!value.unticked.includes(name)}
            onChange={ticked => tick(name, ticked)}
          />
        ))}
      </FormGroup>
      {complaint && <FormHelperText>{complaint}</FormHelperText>}
    </FormControl>
  );
}
