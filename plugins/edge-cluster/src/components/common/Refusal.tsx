import { Flex } from '@backstage/ui';
import Typography from '@material-ui/core/Typography';
import type { Failure } from '../../api/Failure';
import { useTranslation } from '../../translation';
import { ActionButton } from './ActionButton';
import { CheckField } from './CheckField';
import { FailureNotice, Notice } from './Notice';

/** Why the backend refused a dialog's request, with the control that lets the user go on, if there is one. */
export function Refusal(props: {
  failure: Failure;
  /** The headline of a plain failure. */
  text?: string;
  accepted: boolean;
  onAccept(accepted: boolean): void;
  onReload?(): void;
}): JSX.Element {
  const { failure, text, onReload } = props;
  const { t } = useTranslation();
  if (failure.losses) {
    return (
      <Flex direction="column" gap="3">
        <Notice tone="warning" text={t('controls.losses.intro')} />
        <ul aria-label={t('controls.losses.label')} style={{ margin: 0 }}>
          {failure.losses.map((loss, index) => (
            <Typography key={index} component="li" variant="body2">
              <strong>{loss.name}</strong>: {loss.message}
            </Typography>
          ))}
        </ul>
        <CheckField
          label={t('controls.losses.accept')}
          checked={props.accepted}
          onChange={props.onAccept}
        />
      </Flex>
    );
  }
  if (failure.outdated && onReload) {
    return (
      <Flex direction="column" align="start" gap="3">
        <Notice
          tone="warning"
          text={t('controls.outdated.text')}
          detail={t('controls.outdated.hint')}
        />
        <ActionButton variant="outlined" color="primary" onClick={onReload}>
          {t('controls.outdated.reload')}
        </ActionButton>
      </Flex>
    );
  }
  return <FailureNotice of={failure} text={text ?? t('controls.failed')} />;
}
