export { LogViewer, type LogChoice } from './LogViewer';
