// The fields of an HTTPRoute that the syncer writes, with the published API's defaults and limits.
// Any other field is unknown here, so a strict write that has one is refused.

export const gatewayGroup = 'gateway.networking.k8s.io';

const dnsLabel = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

function text(maxLength: number, more: object = {}): object {
  return { type: 'string', minLength: 1, maxLength, ...more };
}

function list(maxItems: number, items: object, more: object = {}): object {
  return { type: 'array', maxItems, items, ...more };
}

function reference(group: string, kind: string, more: object): object {
  return {
    type: 'object',
    required: ['name'],
    properties: {
      group: { type: 'string', maxLength: 253, default: group },
      kind: text(63, { default: kind }),
      namespace: text(63, { pattern: `^${dnsLabel}$` }),
      name: text(253),
      port: { type: 'integer', format: 'int32', minimum: 1, maximum: 65535 },
      ...more,
    },
  };
}

const wholeSite = { type: 'PathPrefix', value: '/' };

const pathRules = {
  "must start with '/'": "self.value.startsWith('/')",
  ...Object.fromEntries([
    ...['//', '/./', '/../', '%2f', '%2F', '#'].map(part => [
      `must not contain '${part}'`,
      `!self.value.contains('${part}')`,
    ]),
    ...['/.', '/..'].map(part => [
      `must not end with '${part}'`,
      `!self.value.endsWith('${part}')`,
    ]),
  ]),
  'must hold only the characters of a URL path':
    'self.value.matches("^([-A-Za-z0-9/._~!$&\'()*+,;=:@]|%[0-9a-fA-F]{2})+$")',
};

const path = {
  type: 'object',
  default: wholeSite,
  properties: {
    type: {
      type: 'string',
      enum: ['Exact', 'PathPrefix', 'RegularExpression'],
      default: wholeSite.type,
    },
    value: { type: 'string', maxLength: 1024, default: wholeSite.value },
  },
  'x-kubernetes-validations': Object.entries(pathRules).map(
    ([message, rule]) => ({
      message,
      rule: `!(self.type in ['Exact', 'PathPrefix']) || ${rule}`,
    }),
  ),
};

const backendRef = {
  ...reference('', 'Service', {
    weight: {
      type: 'integer',
      format: 'int32',
      minimum: 0,
      maximum: 1_000_000,
      default: 1,
    },
  }),
  'x-kubernetes-validations': [
    {
      message: 'a Service needs a port',
      rule: "self.group != '' || self.kind != 'Service' || has(self.port)",
    },
  ],
};

const everyRequest = [{ path: wholeSite }];

const rule = {
  type: 'object',
  properties: {
    name: text(253),
    matches: list(
      64,
      { type: 'object', properties: { path } },
      { default: everyRequest },
    ),
    backendRefs: list(16, backendRef),
  },
};

const maxRules = 16;
// The validation language has no sum over a list's items.
const matchCount = Array.from(
  { length: maxRules },
  (_, index) => `(size(self) > ${index} ? size(self[${index}].matches) : 0)`,
).join(' + ');

export const httpRouteSpec = {
  type: 'object',
  properties: {
    parentRefs: list(
      32,
      reference(gatewayGroup, 'Gateway', { sectionName: text(253) }),
    ),
    hostnames: list(
      16,
      text(253, { pattern: `^(\\*\\.)?${dnsLabel}(\\.${dnsLabel})*$` }),
    ),
    rules: list(maxRules, rule, {
      minItems: 1,
      default: [{ matches: everyRequest }],
      'x-kubernetes-validations': [
        {
          message: 'must have at most 128 matches in all',
          rule: `${matchCount} <= 128`,
        },
      ],
    }),
  },
};
