import type { DeviceInfo, Job } from '../../harness/engine/protocol.ts';
import type { Trial } from '../../harness/engine/trial.ts';
import type { Finding } from '../../harness/results/schema.ts';

/** What a finding's folder is made from. */
export interface Evidence {
  readonly finding: Finding;
  readonly trial: Trial;
  /** What the backend was sent for the reduced case. */
  readonly job: Job;
  readonly device: DeviceInfo;
  /** The backend's name comes from the user's config. */
  readonly configured?: boolean;
  /** The limit of one kernel, under which alone a `timeout` may repeat. */
  readonly timeoutMs?: number;
}
