import type { WantedAddon } from '../../../model/addonCatalog';
import { hashOf } from '../../../util/json';
import type { AddonRecord } from './addonRecords';

/** The add-ons that a cluster lacks only because the catalog has made installed ones depend on them. `wanted` has each after its dependencies. */
export function newDependencies(
  wanted: WantedAddon[],
  listed: string[],
  records: Map<string, AddonRecord>,
): Set<string> {
  const askedFor = new Set(listed);
  const found = new Set<string>();
  for (const { name, dependsOn, ownValues } of [...wanted].reverse()) {
    const installed = records.get(name)?.installed;
    if (!installed && !askedFor.has(name)) {
      found.add(name);
    } else if (installed?.ownValues !== hashOf(ownValues)) {
      dependsOn.forEach(dependency => askedFor.add(dependency));
    }
  }
  return found;
}
