import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from '@microsoft/api-extractor';
import { inRepo, repoRoot } from '../system/paths.ts';
import { PLUGIN_PACKAGES } from './pluginPackages.ts';

export interface ApiReport {
  /** From the checkout's root. */
  path: string;
  text: string;
  /** Such as a forgotten export or a missing release tag. */
  problems: string[];
}

interface EntryPoint {
  folder: string;
  declarations: string;
  report: string;
}

const FAILS = { logLevel: ExtractorLogLevel.Error, addToApiReportFile: false };
const IGNORED = { logLevel: ExtractorLogLevel.None, addToApiReportFile: false };

function entryPoints(): EntryPoint[] {
  return PLUGIN_PACKAGES.flatMap(({ folder, reports }) =>
    Object.entries(reports).map(([name, report]) => ({
      folder,
      declarations: inRepo('dist-types/plugins', folder, `src/${name}.d.ts`),
      report,
    })),
  );
}

function configOf(entry: EntryPoint, outDir: string): ExtractorConfig {
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: inRepo('plugins', entry.folder, 'package.json'),
    configObject: {
      projectFolder: repoRoot(),
      mainEntryPointFilePath: entry.declarations,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          extends: inRepo('tsconfig.json'),
          include: [],
          files: [entry.declarations],
          compilerOptions: { types: ['node'] },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportVariants: ['public'],
        reportFolder: outDir,
        reportTempFolder: join(outDir, 'temp'),
      },
      messages: {
        compilerMessageReporting: { default: FAILS },
        tsdocMessageReporting: { default: FAILS },
        extractorMessageReporting: {
          default: FAILS,
          'ae-undocumented': IGNORED,
          // In the workspace, the common package's types are its sources.
          'ae-wrong-input-file-type': IGNORED,
          // Its public types are inferred from internal schemas, whose shapes docs/openapi.yaml records.
          ...(entry.folder === 'edge-cluster-common' && {
            'ae-forgotten-export': IGNORED,
            'ae-incompatible-release-tags': IGNORED,
            'ae-internal-missing-underscore': IGNORED,
          }),
        },
      },
    },
  });
}

/** Runs API Extractor on the declarations that `tsc` has left in `dist-types`. */
export function extractApiReports(): ApiReport[] {
  const outDir = mkdtempSync(join(tmpdir(), 'edge-cluster-api-'));
  const entries = entryPoints();
  try {
    // One program for all: loading Backstage's types takes most of the time.
    const compilerState = CompilerState.create(configOf(entries[0], outDir), {
      additionalEntryPoints: entries.map(({ declarations }) => declarations),
    });
    return entries.map(entry => {
      const problems: string[] = [];
      Extractor.invoke(configOf(entry, outDir), {
        compilerState,
        localBuild: true,
        messageCallback: message => {
          message.handled = true;
          if (message.logLevel === ExtractorLogLevel.Error) {
            problems.push(message.formatMessageWithLocation(repoRoot()));
          }
        },
      });
      return {
        path: join('plugins', entry.folder, entry.report),
        text: readFileSync(join(outDir, 'report.public.api.md'), 'utf8'),
        problems,
      };
    });
  } finally {
    rmSync(outDir, { recursive: true, force: true });
  }
}
