export { expandPreset } from './expandPreset';
export type { Preset, PresetTarget } from './Preset';
