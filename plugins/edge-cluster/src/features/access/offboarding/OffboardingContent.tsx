import { Content, LinkButton } from '@backstage/core-components';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { Flex } from '@backstage/ui';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import { useState, type FormEvent } from 'react';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Field } from '../../../components/common/Field';
import { useUrlParameter } from '../../../hooks/useUrlParameter';
import { SubjectCredentials } from './SubjectCredentials';

const useStyles = makeStyles(theme => ({
  form: {
    display: 'flex',
    alignItems: 'flex-start',
    gap: theme.spacing(1.5),
    maxWidth: 720,
  },
  back: { textTransform: 'none' },
}));

/** A search asks every cluster, so it waits for the button and not for a pause in typing. */
function SubjectForm(props: {
  subject: string;
  onSubmit(subject: string): void;
}): JSX.Element {
  const { t } = useTranslation();
  const [text, setText] = useState(props.subject);
  const [shown, setShown] = useState(props.subject);
  // The Back button changes the subject too.
  if (shown !== props.subject) {
    setShown(props.subject);
    setText(props.subject);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    props.onSubmit(text.trim());
  }

  return (
    <form className={useStyles().form} onSubmit={submit}>
      <Field
        label={t('offboarding.subject')}
        hint={t('offboarding.subjectHint')}
        input={{ maxLength: 300 }}
        value={text}
        onChange={setText}
      />
      <ActionButton
        type="submit"
        variant="contained"
        color="primary"
        disabled={!text.trim()}
      >
        {t('offboarding.find')}
      </ActionButton>
    </form>
  );
}

/** Finds and revokes one subject's credentials in all clusters. The subject lives in the URL. */
export function OffboardingContent(): JSX.Element {
  const { t } = useTranslation();
  const classes = useStyles();
  const [subject = '', setSubject] = useUrlParameter('subject');
  // Searching for the same subject again asks the clusters again.
  const [searches, setSearches] = useState(0);
  return (
    <Content>
      <Flex direction="column" gap="6">
        <EntityInfoCard
          title={t('offboarding.title')}
          headerActions={
            <LinkButton to=".." variant="outlined" className={classes.back}>
              {t('offboarding.back')}
            </LinkButton>
          }
        >
          <Typography variant="body2" paragraph>
            {t('offboarding.description')}
          </Typography>
          <SubjectForm
            subject={subject}
            onSubmit={next =>
              next === subject ? setSearches(searches + 1) : setSubject(next)
            }
          />
        </EntityInfoCard>
        {subject && (
          <SubjectCredentials
            key={subject}
            subject={subject}
            search={searches}
          />
        )}
      </Flex>
    </Content>
  );
}
