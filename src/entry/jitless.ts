import { config } from 'zod';

// Most schemas check one value in a job, which does not repay compiling them. It must be set before any is made.
config({ jitless: true });
