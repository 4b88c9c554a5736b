import { dnsLabelSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { Field } from '../../components/common/Field';
import { Notice } from '../../components/common/Notice';
import { FormDialog } from '../../components/common/FormDialog';

/** Asks for another name for a deleted cluster whose former name is refused. */
export function RenameDialog(props: {
  formerName: string;
  /** The refusal, in the backend's words. */
  conflict: string;
  recover(name: string): Promise<void>;
  onClose(): void;
}): JSX.Element {
  const { t } = useTranslation();
  const [name, setName] = useState('');
  const isName = dnsLabelSchema.safeParse(name).success;
  const rule = t('backups.clone.nameHint');
  return (
    <FormDialog
      title={t('fleet.deleted.one', { name: props.formerName })}
      action={t('fleet.deleted.action')}
      incomplete={!isName}
      submit={() => props.recover(name)}
      onClose={props.onClose}
    >
      <Notice tone="warning" text={props.conflict} />
      <Field
        label={t('fleet.deleted.newName')}
        hint={rule}
        problem={name && !isName ? rule : undefined}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
