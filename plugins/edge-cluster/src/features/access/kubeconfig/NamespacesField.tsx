import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import Checkbox from '@material-ui/core/Checkbox';
import FormControl from '@material-ui/core/FormControl';
import FormControlLabel from '@material-ui/core/FormControlLabel';
import FormGroup from '@material-ui/core/FormGroup';
import FormHelperText from '@material-ui/core/FormHelperText';
import TextField from '@material-ui/core/TextField';
import Typography from '@material-ui/core/Typography';
import { useId } from 'react';
import { edgeClusterTranslationRef } from '../../../translation';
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
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const id = useId();
  if (offer.role === 'admin') {
    return null;
  }
  const label = t('kubeconfig.namespaces.label');
  const complaint = problem && t(`kubeconfig.namespaces.${problem}`);
  if (!offer.namespaces) {
    return (
      <TextField
        id={id}
        variant="outlined"
        size="small"
        autoComplete="off"
        label={label}
        error={Boolean(problem)}
        helperText={complaint ?? t(`kubeconfig.namespaces.${offer.role}Hint`)}
        value={value.text}
        onChange={event => onChange({ ...value, text: event.target.value })}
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
          <FormControlLabel
            key={name}
            label={<Typography variant="body2">{name}</Typography>}
            control={
              <Checkbox
                size="small"
                color="primary"
                checked={!value.unticked.includes(name)}
                onChange={(_, ticked) => tick(name, ticked)}
              />
            }
          />
        ))}
      </FormGroup>
      {complaint && <FormHelperText>{complaint}</FormHelperText>}
    </FormControl>
  );
}
