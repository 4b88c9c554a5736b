export { fleetHandlers } from './fleetHandlers';
export { KnownNodes } from './nodes/KnownNodes';
export { followNodes } from './nodes/NodeFollower';
export { reportOutages } from './outages/reportOutages';
