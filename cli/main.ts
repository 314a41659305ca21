#!/usr/bin/env node
import { EXIT } from '../harness/results/exit-code.ts';

// Node's own code for a module that does not load is 1, which would lay the fault on a backend.
await import('./program.ts').catch((error: unknown) => {
  console.error('error: gpuconform could not load:', error);
  process.exitCode = EXIT.couldNotTest;
});
