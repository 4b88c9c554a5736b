export { urlHandlers } from './urlHandlers';
