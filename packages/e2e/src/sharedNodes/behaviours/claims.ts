import {
  IDLE,
  claim,
  claimSpec,
  mounting,
  mountingClaim,
  pod,
} from '../objects';
import { settled, verdictOn } from '../Tenant';
import type { Behaviour } from './Behaviour';

function writer(name: string): object {
  return pod(name, `echo ${name} >> /mnt/data/log; echo $(cat /mnt/data/log)`, {
    restartPolicy: 'Never',
    ...mountingClaim('kept'),
  });
}

export const claims: Behaviour[] = [
  {
    title: "A claim's data outlives its pods, and goes with the claim",
    given: [claim('kept'), writer('first')],
    async observe(tenant) {
      await tenant.outputOf('first');
      await tenant.delete('pod', 'first');
      await tenant.apply(writer('second'));
      const kept = await tenant.outputOf('second');
      const volume = await tenant.get('pvc', 'kept', '{.spec.volumeName}');
      const bound = await tenant.get(
        'pv',
        volume,
        '{.status.phase} to {.spec.claimRef.name}',
      );
      await tenant.delete('pod', 'second');
      await tenant.delete('pvc', 'kept');
      await tenant.apply(claim('kept'), writer('third'));
      const fresh = await tenant.outputOf('third');
      await tenant.wait('pv', volume, 'delete');
      return { kept, bound, fresh };
    },
    expected: { kept: 'first second', bound: 'Bound to kept', fresh: 'third' },
  },
  {
    title: 'An ephemeral volume has a claim for as long as its pod',
    given: [
      pod('passer', 'echo written > /mnt/data/file; cat /mnt/data/file', {
        restartPolicy: 'Never',
        ...mounting({
          data: { ephemeral: { volumeClaimTemplate: { spec: claimSpec() } } },
        }),
      }),
    ],
    async observe(tenant) {
      const output = await tenant.outputOf('passer');
      await tenant.wait('pvc', 'passer-data', 'jsonpath={.status.phase}=Bound');
      await tenant.delete('pod', 'passer');
      await tenant.wait('pvc', 'passer-data', 'delete');
      return output;
    },
    expected: 'written',
  },
  {
    title: 'Growing a claim',
    given: [claim('growing'), pod('grower', IDLE, mountingClaim('growing'))],
    async observe(tenant) {
      await tenant.wait('pvc', 'growing', 'jsonpath={.status.phase}=Bound');
      const verdict = await verdictOn(tenant.apply(claim('growing', '2Mi')));
      return verdict === 'accepted'
        ? settled(
            () => tenant.get('pvc', 'growing', '{.status.capacity.storage}'),
            '2Mi',
          )
        : verdict;
    },
    expected: expect.stringMatching(/^refused: .*must support resize/),
    onSharedNodes: '2Mi',
  },
];
