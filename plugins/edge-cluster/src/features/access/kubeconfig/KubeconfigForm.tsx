import { Flex } from '@backstage/ui';
import {
  formatDurationSeconds,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import Typography from '@material-ui/core/Typography';
import CopyIcon from '@material-ui/icons/FileCopyOutlined';
import DownloadIcon from '@material-ui/icons/GetApp';
import { useState } from 'react';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Field } from '../../../components/common/Field';
import { FailureNotice, Notice } from '../../../components/common/Notice';
import { ttlChoices, TtlSelect } from '../credentials';
import {
  chooseNamespaces,
  type NamespaceInput,
  type Offer,
} from './chooseNamespaces';
import { NamespacesField } from './NamespacesField';
import { Usage } from './Usage';
import {
  type Delivery,
  kubeconfigFileName,
  useKubeconfigIssuer,
} from './useKubeconfigIssuer';

// Kubernetes issues no token for less than ten minutes.
const SHORTEST_TTL_SECONDS = 600;

export interface KubeconfigFormProps {
  clusterName: string;
  /** At least one offer. The first is preselected. */
  offers: Offer[];
  limits: Options['limits'];
}

export function KubeconfigForm(props: KubeconfigFormProps): JSX.Element {
  const { clusterName, offers, limits } = props;
  const { t } = useTranslation();
  const { choices, initial } = ttlChoices({
    preferred: limits.defaultKubeconfigTtl,
    longest: limits.maxKubeconfigTtl,
    shortestSeconds: SHORTEST_TTL_SECONDS,
  });
  const [ttl, setTtl] = useState(initial);
  const [chosen, setChosen] = useState<string>(offers[0].role);
  const [input, setInput] = useState<NamespaceInput>({
    text: '',
    unticked: [],
  });
  // A problem is shown only after a try, and not while a name is half typed.
  const [refused, setRefused] = useState(false);
  const { busy, failure, outcome, issue } = useKubeconfigIssuer(clusterName);

  // The chosen role can be withdrawn while the page is open.
  const offer = offers.find(({ role }) => role === chosen) ?? offers[0];
  const { role } = offer;
  const { namespaces, problem } = chooseNamespaces(offer, input);

  function submit(delivery: Delivery): void {
    setRefused(Boolean(problem));
    if (!problem) {
      issue(delivery, { role, namespaces, ttl: formatDurationSeconds(ttl) });
    }
  }

  // Pages that are not served over HTTPS have no clipboard.
  const canCopy = 'clipboard' in window.navigator;
  return (
    <div>
      <Typography variant="body2">
        {t('kubeconfig.description', { name: clusterName })}
      </Typography>
      <Flex direction="column" gap="4" my="6">
        <Field
          label={t('roles.label')}
          hint={t(`roles.${role}Hint`)}
          value={role}
          onChange={setChosen}
        >
          {offers.map(one => (
            <option key={one.role}>{one.role}</option>
          ))}
        </Field>
        <NamespacesField
          offer={offer}
          value={input}
          problem={refused ? problem : undefined}
          onChange={setInput}
        />
        <Box display="flex" flexWrap="wrap" gridGap={12}>
          <Box width={140}>
            <TtlSelect choices={choices} value={ttl} onChange={setTtl} />
          </Box>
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
        </Box>
      </Flex>
      {outcome && <Notice {...outcome} />}
      <FailureNotice of={failure} text={t('kubeconfig.failed')} />
      <Usage fileName={kubeconfigFileName(clusterName, role)} role={role} />
    </div>
  );
}
