import { bodyOf, requestBackstage, type Caller } from '../harness';

export interface Notice {
  title: string;
  description: string;
  link?: string;
}

/** What Backstage's notifications have told a user about one cluster. */
export async function noticesOf(as: Caller, name: string): Promise<Notice[]> {
  const { notifications } = bodyOf(
    await requestBackstage<{ notifications: Array<{ payload: Notice }> }>(
      as,
      'GET',
      `/notifications/notifications?search=${name}`,
    ),
  );
  return notifications.map(({ payload }) => payload);
}
