export { OffboardingContent } from './OffboardingContent';
