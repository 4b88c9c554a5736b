import { InputError } from '@backstage/errors';

type Labels = Record<string, string>;

const KEY = String.raw`[\w./-]+`;
const EXISTS = new RegExp(String.raw`^(!?)\s*(${KEY})$`);
const EQUALS = new RegExp(String.raw`^(${KEY})\s*(==?|!=)\s*([\w.-]*)$`);
const IN_SET = new RegExp(
  String.raw`^(${KEY})\s+(in|notin)\s*\(([\w.,\s-]*)\)$`,
);

function requirement(text: string, field: string): (labels: Labels) => boolean {
  const exists = EXISTS.exec(text);
  if (exists) {
    return labels => Object.hasOwn(labels, exists[2]) === (exists[1] === '');
  }
  const [, key, operator, list] = EQUALS.exec(text) ?? IN_SET.exec(text) ?? [];
  if (!key) {
    throw new InputError(
      `Invalid query. ${field}: "${text}" is not of the form a=b, a!=b, a in (b,c), a notin (b,c), a or !a`,
    );
  }
  const values = list.split(',').map(value => value.trim());
  const wanted = operator !== '!=' && operator !== 'notin';
  return labels => values.includes(labels[key]) === wanted;
}

/** Reads a Kubernetes label selector. `field` is the query's parameter that has it. */
export function parseLabelSelector(
  selector: string,
  field: string = 'labelSelector',
): (labels: Labels) => boolean {
  const terms = selector.trim() === '' ? [] : selector.split(/,(?![^(]*\))/);
  const requirements = terms.map(term => requirement(term.trim(), field));
  return labels => requirements.every(holds => holds(labels));
}
