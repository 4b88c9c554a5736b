import { useApi } from '@backstage/core-plugin-api';
import type {
  KubeconfigRequest,
  Role,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import type { Tone } from '../../../components/common/tones';
import { useRequest, type Request } from '../../../hooks/useRequest';
import { useTranslation } from '../../../translation';
import { formatTime } from '../../../utils/formatTime';
import { saveFile } from '../../../utils/saveFile';

export type Delivery = 'download' | 'copy';
type RoleRequest = KubeconfigRequest & { role: Role };

interface Outcome {
  tone: Tone;
  text: string;
}

export interface KubeconfigIssuer extends Omit<Request, 'send'> {
  /** What became of the last kubeconfig. Its text goes only to the file or the clipboard. */
  outcome?: Outcome;
  issue(delivery: Delivery, request: RoleRequest): void;
}

export function kubeconfigFileName(clusterName: string, role: Role): string {
  return `${clusterName}${role === 'admin' ? '' : `.${role}`}.kubeconfig`;
}

export function useKubeconfigIssuer(clusterName: string): KubeconfigIssuer {
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { send, ...state } = useRequest();
  const [outcome, setOutcome] = useState<Outcome>();

  async function deliver(
    delivery: Delivery,
    request: RoleRequest,
  ): Promise<Outcome> {
    const issued = await api.createKubeconfig(clusterName, request);
    const { id, kubeconfig } = issued;
    const file = kubeconfigFileName(clusterName, request.role);
    const facts = { id, file, time: formatTime(issued.expiresAt) };
    if (delivery === 'download') {
      saveFile(file, kubeconfig);
      return { tone: 'ok', text: t('kubeconfig.downloaded', facts) };
    }
    try {
      await window.navigator.clipboard.writeText(kubeconfig);
      return { tone: 'ok', text: t('kubeconfig.copied', facts) };
    } catch {
      // Nobody holds this kubeconfig, so it must not stay valid.
      const text = await api.revokeKubeconfig(clusterName, id).then(
        () => t('kubeconfig.copyRefused'),
        () => t('kubeconfig.copyRefusedNotRevoked', { id }),
      );
      return { tone: 'error', text };
    }
  }

  function issue(delivery: Delivery, request: RoleRequest): void {
    setOutcome(undefined);
    send(() => deliver(delivery, request).then(setOutcome));
  }

  return { ...state, outcome, issue };
}
