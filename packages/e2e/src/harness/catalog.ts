import { bodyOf, requestBackstage } from './request';

export interface Entity {
  metadata: {
    name: string;
    uid: string;
    description?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
  spec?: Record<string, unknown>;
}

/** An entity of the default namespace. By default, a cluster's. */
export async function findEntity(
  name: string,
  kind = 'resource',
): Promise<Entity | undefined> {
  const path = `/catalog/entities/by-name/${kind}/default/${name}`;
  const answer = await requestBackstage<Entity>('admin', 'GET', path);
  return answer.status === 404 ? undefined : bodyOf(answer);
}
