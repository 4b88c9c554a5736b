import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useEffect, useRef } from 'react';
import type { Failure } from '../../api/Failure';
import { useTranslation } from '../../translation';
import { ActionButton } from './ActionButton';
import { CheckField } from './CheckField';
import { Notice } from './Notice';

const useStyles = makeStyles(theme => ({
  root: { display: 'grid', gap: theme.spacing(1.5) },
  losses: { margin: 0, paddingLeft: theme.spacing(3) },
  reload: { justifySelf: 'start' },
}));

export interface RefusalProps {
  failure: Failure;
  /** The headline of a plain failure. */
  text?: string;
  accepted: boolean;
  onAccept(accepted: boolean): void;
  onReload?(): void;
}

function Reason(props: RefusalProps): JSX.Element {
  const { losses, outdated, message } = props.failure;
  const { t } = useTranslation();
  const classes = useStyles();
  if (losses) {
    return (
      <>
        <Notice tone="warning" text={t('controls.losses.intro')} />
        <ul aria-label={t('controls.losses.label')} className={classes.losses}>
          {losses.map((loss, index) => (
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
      </>
    );
  }
  if (outdated && props.onReload) {
    return (
      <>
        <Notice
          tone="warning"
          text={t('controls.outdated.text')}
          detail={t('controls.outdated.hint')}
        />
        <ActionButton
          variant="outlined"
          color="primary"
          className={classes.reload}
          onClick={props.onReload}
        >
          {t('controls.outdated.reload')}
        </ActionButton>
      </>
    );
  }
  return (
    <Notice
      tone="error"
      text={props.text ?? t('controls.failed')}
      detail={message}
    />
  );
}

/** Why the backend refused a dialog's request, with the control that lets the user go on, if there is one. */
export function Refusal(props: RefusalProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  // In a long form the refusal would be out of sight.
  useEffect(() => {
    element.current?.scrollIntoView?.({ block: 'nearest' });
  }, []);
  return (
    <div ref={element} className={useStyles().root}>
      <Reason {...props} />
    </div>
  );
}
