import { useApi } from '@backstage/core-plugin-api';
import type { KubeconfigRequest } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { toFailure, type Failure } from '../../../api/Failure';
import { saveFile } from './saveFile';

export type Delivery = 'download' | 'copy';

/** Never holds the kubeconfig, which goes straight to the file or the clipboard. */
export type IssueState =
  | { step: 'idle' | 'issuing' | 'copyRefused' }
  | { step: 'downloaded' | 'copied'; expiresAt: string }
  | { step: 'failed'; failure: Failure };

export interface KubeconfigIssuer {
  fileName: string;
  state: IssueState;
  issue(delivery: Delivery, request: KubeconfigRequest): Promise<void>;
}

export function useKubeconfigIssuer(
  clusterName: string,
  onIssued: () => void,
): KubeconfigIssuer {
  const api = useApi(edgeClusterApiRef);
  const [state, setState] = useState<IssueState>({ step: 'idle' });
  const fileName = `${clusterName}.kubeconfig`;

  async function deliver(
    delivery: Delivery,
    request: KubeconfigRequest,
  ): Promise<IssueState> {
    const { kubeconfig, expiresAt } = await api.createKubeconfig(
      clusterName,
      request,
    );
    onIssued();
    if (delivery === 'download') {
      saveFile(fileName, kubeconfig);
      return { step: 'downloaded', expiresAt };
    }
    try {
      await window.navigator.clipboard.writeText(kubeconfig);
      return { step: 'copied', expiresAt };
    } catch {
      return { step: 'copyRefused' };
    }
  }

  async function issue(
    delivery: Delivery,
    request: KubeconfigRequest,
  ): Promise<void> {
    setState({ step: 'issuing' });
    try {
      setState(await deliver(delivery, request));
    } catch (error) {
      setState({ step: 'failed', failure: toFailure(error) });
    }
  }

  return { fileName, state, issue };
}
