// All that follows the requirements. A story loads it once those are written, so that its first request need not wait.
export { figma } from '../phases/figma/index.ts';
export { approveGraph } from '../phases/plan/approval.ts';
export { plan } from '../phases/plan/index.ts';
export { runSteps } from '../phases/steps/index.ts';
export { verify } from '../phases/verify/index.ts';
export { deliver } from './deliver.ts';
export { verifyOnAem } from './optional-phases.ts';
