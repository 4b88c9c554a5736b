import ProblemIcon from '@material-ui/icons/ReportProblemOutlined';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Placeholder } from '../../../components/states/Placeholder';

/** Stands in for the list when its URL asks for something that cannot be. */
export function BadView(props: {
  problem: string;
  onReset(): void;
}): JSX.Element {
  const { t } = useTranslation();
  return (
    <Placeholder
      icon={ProblemIcon}
      tone="warning"
      title={t('fleet.badView.title')}
      detail={props.problem}
      hint={t('fleet.badView.hint')}
      action={
        <ActionButton
          variant="outlined"
          color="primary"
          onClick={() => props.onReset()}
        >
          {t('fleet.badView.reset')}
        </ActionButton>
      }
    />
  );
}
