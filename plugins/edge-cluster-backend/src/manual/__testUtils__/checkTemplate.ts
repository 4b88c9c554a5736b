import {
  EntityPolicies,
  FieldFormatEntityPolicy,
  NoForeignRootFieldsEntityPolicy,
  SchemaValidEntityPolicy,
  type Entity,
} from '@backstage/catalog-model';
import { templateEntityV1beta3Validator } from '@backstage/plugin-scaffolder-common';
import { checkTemplateSpec, TemplateSpec } from './checkTemplateSpec';

const CATALOG_POLICY = EntityPolicies.allOf([
  new SchemaValidEntityPolicy(),
  new NoForeignRootFieldsEntityPolicy(),
  new FieldFormatEntityPolicy(),
]);

/** Validates a template as the catalog does, and then checks its steps and form fields. */
export async function checkTemplate(entity: Entity): Promise<void> {
  await CATALOG_POLICY.enforce(entity);
  if (!(await templateEntityV1beta3Validator.check(entity))) {
    throw new Error('It is not a v1beta3 Template');
  }
  checkTemplateSpec(entity.spec as TemplateSpec);
}
