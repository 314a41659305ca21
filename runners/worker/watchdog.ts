/** Ends the worker and its children when its parent is gone. It is a thread, as a driver may block the main one. */
import { Socket } from 'node:net';
import { workerData } from 'node:worker_threads';
import { LIFELINE_FD } from './descriptors.ts';
import { killGroup } from './group.ts';
import { removeScratch } from './scratch.ts';

function end(): void {
  removeScratch(workerData as string);
  killGroup(process.pid);
}

new Socket({ fd: LIFELINE_FD, writable: false }).on('error', end).on('close', end).resume();
