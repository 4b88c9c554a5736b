import { admissionPolicy } from '../support/admissionPolicy';
import { eventually } from './eventually';
import { hostKubectl } from './kubectl';

const ANNOTATION = 'edgecluster.dev/cluster';
const MESSAGE = 'a test holds this cluster back';
