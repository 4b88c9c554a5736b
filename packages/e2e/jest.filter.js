// `./dev` picks files through this filter. A `--testMatch` for each would be part of the key of jest's transform cache.
const { matchesGlob, relative } = require('node:path');

/** Globs from src/. One that begins with `!` leaves files out. */
const patterns = JSON.parse(process.env.EDGE_CLUSTER_TEST_FILES ?? '["**"]');

function isChosen(path) {
  const file = relative(`${__dirname}/src`, path);
  return (
    patterns.some(glob => !glob.startsWith('!') && matchesGlob(file, glob)) &&
    !patterns.some(
      glob => glob.startsWith('!') && matchesGlob(file, glob.slice(1)),
    )
  );
}

module.exports = paths => ({ filtered: paths.filter(isChosen) });
