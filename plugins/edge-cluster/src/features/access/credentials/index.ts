export { CredentialsCard } from './CredentialsCard';
export { ttlChoices } from './ttlChoices';
export { TtlSelect } from './TtlSelect';
