import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { Field } from '../../components/common/Field';
import { Notice } from '../../components/common/Notice';
import { FormDialog } from '../../components/common/FormDialog';

/** Asks for another name for a deleted cluster whose former name is refused, or for consent to what its recovery loses. */
export function RenameDialog(props: {
  formerName: string;
  /** The refusal, in the backend's words. */
  conflict: string;
  /** The refusal was not about the name. */
  isNameFree: boolean;
  recover(name: string, accepted: { acceptLoss: boolean }): Promise<void>;
  onClose(): void;
}): JSX.Element {
  const { t } = useTranslation();
  const [name, setName] = useState(props.isNameFree ? props.formerName : '');
  const isName = dnsLabelSchema.safeParse(name).success;
  const rule = t('backups.clone.nameHint');
  return (
    <FormDialog
      title={t('fleet.deleted.one', { name: props.formerName })}
      action={t('fleet.deleted.action')}
      incomplete={!isName}
      submit={accepted => props.recover(name, accepted)}
      onClose={props.onClose}
    >
      <Notice tone="warning" text={props.conflict} />
      <Field
        label={t(props.isNameFree ? 'columns.name' : 'fleet.deleted.newName')}
        hint={rule}
        problem={name && !isName ? rule : undefined}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
