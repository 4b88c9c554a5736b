import {
  parseInput,
  querySchemaOf,
  ROUTES,
  type Route,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

// A use of the shell function in docs/api.md, up to a pipe, a comment or the end of its command.
const CALL = /(?<=^|\s|\$\()api (["']?)(\/[^\s"']*)\1((?:'[^']*'|[^'|#)\n])*)/g;
const BODY = /\s-d '([^']*)'/;
const ANY_BODY = /\s(-d|--data[\w-]*|--json)[ =]/g;

function routeFor(method: string, path: string): Route {
  const found = Object.values<Route>(ROUTES).find(
    route =>
      route.method === method.toLowerCase() &&
      new RegExp(`^${route.path.replace(/:\w+/g, '[^/]+')}$`).test(path),
  );
  if (!found) {
    throw new Error(`There is no route ${method} ${path}`);
  }
  return found;
}

/** Checks the route, query and body of each call. */
export function checkApiCalls(script: string): void {
  let bodies = 0;
  for (const [, , target, options] of script.matchAll(CALL)) {
    const [path, query] = target.split('?');
    const body = BODY.exec(options)?.[1];
    const method = /-X (\w+)/.exec(options)?.[1] ?? (body ? 'POST' : 'GET');
    const route = routeFor(method, path);
    const parameters = Object.fromEntries(new URLSearchParams(query));
    parseInput(querySchemaOf(route), parameters, 'query');
    if (route.body) {
      parseInput(route.body, JSON.parse(body ?? '{}'), 'body');
      bodies += body ? 1 : 0;
    }
  }
  const sent = /\b(api|curl) /.test(script) ? script.match(ANY_BODY) : [];
  if (bodies < (sent?.length ?? 0)) {
    throw new Error("A body is not checked. Send it as: api /path -d '…'");
  }
}
