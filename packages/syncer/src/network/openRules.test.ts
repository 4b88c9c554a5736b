import fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { openEgress } from './openRules.ts';

const octet = fc.integer({ min: 0, max: 255 });
const range = fc
  .tuple(octet, fc.integer({ min: 0, max: 4 }))
  .map(([first, bits]) => `${first - (first % 2 ** (8 - bits))}.0.0.0/${bits}`);
const ipBlock = fc.record({
  cidr: range,
  except: fc.array(range, { maxLength: 2 }),
});
const port = fc.record({
  protocol: fc.constantFrom('TCP', 'UDP'),
  port: fc.constantFrom(53, 443),
});
const optional = value => fc.option(value, { nil: undefined, freq: 3 });
const rule = fc.record({
  to: optional(
    fc.array(fc.record({ ipBlock }), { minLength: 1, maxLength: 3 }),
  ),
  ports: optional(fc.array(port, { minLength: 1, maxLength: 2 })),
});

/** Judges a call as the NetworkPolicy API defines it. */
function allows({ to, ports }, address, call) {
  const has = cidr => ipaddr.parse(address).match(ipaddr.parseCIDR(cidr));
  return (
    (!to?.length ||
      to.some(
        ({ ipBlock: { cidr, except } }) => has(cidr) && !except.some(has),
      )) &&
    (!ports?.length ||
      ports.some(
        each => each.protocol === call.protocol && each.port === call.port,
      ))
  );
}

it("allows a call just when both the cluster's rule and the platform's do", () => {
  fc.assert(
    fc.property(
      rule,
      fc.array(rule, { maxLength: 2 }),
      octet,
      port,
      (own, open, first, call) => {
        const isAllowed = each => allows(each, `${first}.0.0.1`, call);

        expect(openEgress(own, open).some(isAllowed)).toBe(
          isAllowed(own) && open.some(isAllowed),
        );
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

it('opens a single port of the platform to a range of ports that holds it', () => {
  const dns = {
    to: [{ podSelector: {} }],
    ports: [{ protocol: 'UDP', port: 53 }],
  };
  const asking = (from, endPort) => ({
    ports: [{ protocol: 'UDP', port: from, endPort }],
  });

  expect(openEgress(asking(1, 1024), [dns])).toEqual([dns]);
  expect(openEgress(asking(54, 1024), [dns])).toEqual([]);
  expect(openEgress(asking('dns'), [dns])).toEqual([]);
});
