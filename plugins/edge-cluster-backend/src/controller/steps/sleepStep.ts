import { changing, Step } from '../Step';
import { stopPods } from '../stopPods';

/** Stands in for the datastore's step and all after it, while the spec says to sleep. */
export const sleepStep: Step = {
  condition: 'DatastoreReady',
  needs: ['NamespaceReady'],
  async run(context) {
    const { record } = context;
    record.datastore &&= { ...record.datastore, ready: 0 };
    record.addons &&= record.addons.map(addon => ({
      ...addon,
      running: false,
    }));
    // A server cannot stop cleanly without its datastore.
    const left = await stopPods(context, ['worker', 'server'], ['datastore']);
    return left
      ? changing(
          'FallingAsleep',
          `Going to sleep: waiting for ${left} to stop.`,
        )
      : { outcome: 'asleep' };
  },
};
