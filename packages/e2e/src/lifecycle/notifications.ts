import { bodyOf, requestBackstage, type Caller } from '../harness';

export interface Notice {
  title: string;
  description: string;
  link?: string;
  topic?: string;
}

const HEALTH = 'Cluster health';

async function allNoticesOf(as: Caller, name: string): Promise<Notice[]> {
  const { notifications } = bodyOf(
    await requestBackstage<{ notifications: Array<{ payload: Notice }> }>(
      as,
      'GET',
      `/notifications/notifications?search=${name}`,
    ),
  );
  return notifications.map(({ payload }) => payload);
}

/** What Backstage's notifications have told a user about one cluster's expiry, backups and operations. */
export async function noticesOf(as: Caller, name: string): Promise<Notice[]> {
  return (await allNoticesOf(as, name)).filter(({ topic }) => topic !== HEALTH);
}

/** The same for its turning ready or failing. */
export async function healthNoticesOf(
  as: Caller,
  name: string,
): Promise<Notice[]> {
  return (await allNoticesOf(as, name)).filter(({ topic }) => topic === HEALTH);
}
