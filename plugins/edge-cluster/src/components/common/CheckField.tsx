import Checkbox from '@material-ui/core/Checkbox';
import FormControlLabel from '@material-ui/core/FormControlLabel';
import Typography from '@material-ui/core/Typography';

export function CheckField(props: {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}): JSX.Element {
  return (
    <FormControlLabel
      disabled={props.disabled}
      label={
        <Typography
          variant="body2"
          color={props.disabled ? 'textSecondary' : 'inherit'}
        >
          {props.label}
        </Typography>
      }
      control={
        <Checkbox
          color="primary"
          size="small"
          checked={props.checked}
          onChange={(_, checked) => props.onChange(checked)}
        />
      }
    />
  );
}
