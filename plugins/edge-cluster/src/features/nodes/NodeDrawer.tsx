import type { NodeDetails } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { insideCluster, usePolled } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { formatBytes } from '../../utils/formatBytes';
import { Age } from '../../components/common/Age';
import { StatusLabel } from '../../components/common/StatusLabel';
import {
  Conditions,
  DetailsDrawer,
  DetailsGate,
  Facts,
  Section,
} from '../../components/details';
import { NodeVersion } from './NodeVersion';
import { UpgradeButton, type UpgradeChoice } from './UpgradeButton';
import { UpgradeProgress } from './UpgradeProgress';

interface UpgradeProps {
  /** Absent for a user who may not join devices. */
  onUpgrade?(choice: UpgradeChoice): void;
}

function UpgradeSection({
  node,
  onUpgrade,
}: UpgradeProps & { node: NodeDetails }): JSX.Element | null {
  const { t } = useTranslation();
  const { upgrade, type, lag } = node;
  return upgrade || (type === 'device' && lag && onUpgrade) ? (
    <Section title={t('upgradeDevice.title')}>
      {upgrade && (
        <Facts
          facts={[
            [
              t('upgradeDevice.progress'),
              <UpgradeProgress upgrade={upgrade} />,
            ],
            [t('upgradeDevice.since'), <Age since={upgrade.since} />],
            [t('upgradeDevice.from'), upgrade.from],
            [t('upgradeDevice.requestedBy'), upgrade.requestedBy],
          ]}
        />
      )}
      {onUpgrade && <UpgradeButton node={node} onChoose={onUpgrade} />}
    </Section>
  ) : null;
}

function NodeSections({
  node,
  onUpgrade,
}: UpgradeProps & { node: NodeDetails }): JSX.Element {
  const { t } = useTranslation();
  const { system, lastSeenAt, memory } = node;
  const labels = Object.entries(node.labels);
  return (
    <>
      <Facts
        facts={[
          [
            t('columns.status'),
            <StatusLabel tone={node.ready ? 'ok' : 'error'}>
              {node.status}
            </StatusLabel>,
          ],
          [t('columns.type'), t(`nodes.${node.type}`)],
          [t('columns.roles'), node.roles.join(', ')],
          [t('nodes.taints'), node.taints.join(', ')],
          [t('columns.lastSeen'), lastSeenAt && <Age since={lastSeenAt} />],
          [t('columns.age'), <Age since={node.createdAt} />],
        ]}
      />
      <UpgradeSection node={node} onUpgrade={onUpgrade} />
      <Conditions conditions={node.conditions} />
      {node.addresses.length > 0 && (
        <Section title={t('nodes.addresses')}>
          <Facts facts={node.addresses.map(one => [one.type, one.address])} />
        </Section>
      )}
      <Section title={t('nodes.capacity')}>
        <Facts
          facts={[
            [t('nodes.cpu'), node.cpu],
            [t('nodes.memory'), memory && formatBytes(memory)],
            [t('pods.title'), node.maxPods],
          ]}
        />
      </Section>
      <Section title={t('columns.system')}>
        <Facts
          facts={[
            [t('nodes.kubelet'), <NodeVersion node={node} />],
            [t('nodes.runtime'), system.containerRuntime],
            [t('nodes.os'), node.osImage || system.operatingSystem],
            [t('nodes.kernel'), system.kernelVersion],
            [t('nodes.architecture'), node.architecture],
          ]}
        />
      </Section>
      {labels.length > 0 && (
        <Section title={t('nodes.labels')}>
          <Facts facts={labels} />
        </Section>
      )}
    </>
  );
}

export function NodeDrawer(
  props: UpgradeProps & {
    clusterName: string;
    node: string;
    onClose(): void;
  },
): JSX.Element {
  const { clusterName, node, onClose } = props;
  const { t } = useTranslation();
  const details = usePolled(
    ['node', clusterName, node],
    (api, options) => api.getNode(clusterName, node, options),
    insideCluster(clusterName, 'nodes'),
  );
  return (
    <DetailsDrawer title={node} onClose={onClose}>
      <DetailsGate content={details} goneText={t('nodes.gone')}>
        {value => <NodeSections node={value} onUpgrade={props.onUpgrade} />}
      </DetailsGate>
    </DetailsDrawer>
  );
}
