// `yarn bundle`, for the scripts that build, test or pack without ./dev.
import { bundleSyncer } from './bundleSyncer.ts';

void bundleSyncer();
