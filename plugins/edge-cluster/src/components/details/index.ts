export { Conditions } from './Conditions';
export { DetailsDrawer } from './DetailsDrawer';
export { DetailsGate } from './DetailsGate';
export { Facts } from './Facts';
export { Section } from './Section';
