import { type Answer, bodyOf, requestBackstage } from './request';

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

/** Asks for an entity of the default namespace. By default, a cluster's. */
export function requestEntity(
  name: string,
  kind = 'resource',
): Promise<Answer<Entity>> {
  const path = `/catalog/entities/by-name/${kind}/default/${name}`;
  return requestBackstage<Entity>('admin', 'GET', path);
}

export async function findEntity(
  name: string,
  kind?: string,
): Promise<Entity | undefined> {
  const answer = await requestEntity(name, kind);
  return answer.status === 404 ? undefined : bodyOf(answer);
}
