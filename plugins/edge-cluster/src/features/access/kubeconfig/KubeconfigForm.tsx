import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  formatDurationSeconds,
  type Options,
  type Role,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { makeStyles } from '@material-ui/core/styles';
import CopyIcon from '@material-ui/icons/FileCopyOutlined';
import DownloadIcon from '@material-ui/icons/GetApp';
import { useState } from 'react';
import { edgeClusterTranslationRef } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { lifeChoices } from '../../../components/common/lifeChoices';
import { LifeSelect } from '../../../components/common/LifeSelect';
import {
  chooseNamespaces,
  type NamespaceInput,
  type Offer,
} from './chooseNamespaces';
import { IssueNotice } from './IssueNotice';
import { NamespacesField } from './NamespacesField';
import { RoleSelect } from './RoleSelect';
import { Usage } from './Usage';
import { useKubeconfigIssuer, type Delivery } from './useKubeconfigIssuer';

// Kubernetes issues no token for less than ten minutes.
const SHORTEST_LIFE_SECONDS = 600;

const useStyles = makeStyles(theme => ({
  fields: {
    display: 'grid',
    gap: theme.spacing(2),
    margin: theme.spacing(3, 0),
  },
  controls: { display: 'flex', flexWrap: 'wrap', gap: theme.spacing(1.5) },
}));

export interface KubeconfigFormProps {
  clusterName: string;
  /** At least one. The first is chosen at the start. */
  offers: Offer[];
  limits: Options['limits'];
  onIssued(): void;
}

export function KubeconfigForm(props: KubeconfigFormProps): JSX.Element {
  const { clusterName, offers, limits, onIssued } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const { choices, initial } = lifeChoices({
    preferred: limits.defaultKubeconfigTtl,
    longest: limits.maxKubeconfigTtl,
    shortestSeconds: SHORTEST_LIFE_SECONDS,
  });
  const [life, setLife] = useState(initial);
  const [chosen, setChosen] = useState<Role>(offers[0].role);
  const [input, setInput] = useState<NamespaceInput>({
    text: '',
    unticked: [],
  });
  // A problem is shown only after a try, and not while a name is half typed.
  const [refused, setRefused] = useState(false);
  const { fileName, state, issue } = useKubeconfigIssuer(clusterName, onIssued);

  // The chosen role can be withdrawn while the page is open.
  const offer = offers.find(({ role }) => role === chosen) ?? offers[0];
  const { role } = offer;
  const { namespaces, problem } = chooseNamespaces(offer, input);

  function submit(delivery: Delivery): void {
    setRefused(Boolean(problem));
    if (!problem) {
      issue(delivery, { role, namespaces, ttl: formatDurationSeconds(life) });
    }
  }

  const busy = state.step === 'issuing';
  // Pages that are not served over HTTPS have no clipboard.
  const canCopy = 'clipboard' in window.navigator;
  return (
    <div>
      <Typography variant="body2">
        {t('kubeconfig.description', { name: clusterName })}
      </Typography>
      <div className={classes.fields}>
        <RoleSelect
          choices={offers.map(one => one.role)}
          value={role}
          onChange={setChosen}
        />
        <NamespacesField
          offer={offer}
          value={input}
          problem={refused ? problem : undefined}
          onChange={setInput}
        />
        <div className={classes.controls}>
          <LifeSelect choices={choices} value={life} onChange={setLife} />
          <ActionButton
            variant="contained"
            color="primary"
            startIcon={<DownloadIcon />}
            disabled={busy}
            onClick={() => submit('download')}
          >
            {t('kubeconfig.download')}
          </ActionButton>
          {canCopy && (
            <ActionButton
              variant="outlined"
              color="primary"
              startIcon={<CopyIcon />}
              disabled={busy}
              onClick={() => submit('copy')}
            >
              {t('kubeconfig.copy')}
            </ActionButton>
          )}
        </div>
      </div>
      <IssueNotice state={state} fileName={fileName} />
      <Usage fileName={fileName} role={role} />
    </div>
  );
}
