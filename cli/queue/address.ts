/** The URL of a queue, which may hold a password. */
import { Option } from 'commander';
import { InputError } from '../../harness/kernel/errors.ts';

const CREDENTIALS = /(rediss?:\/\/).*@/;
const PASSWORD_PARAMETER = /(?<=rediss?:\/\/.*[?&]password=)[^&]*/g;

export function queueOption(): Option {
  return new Option(
    '--queue <url>',
    'the Redis or Valkey through which agents take work, as redis://HOST:PORT',
  );
}

export function withoutPassword(text: string): string {
  return text.replace(PASSWORD_PARAMETER, '').replace(CREDENTIALS, '$1');
}

/** A URL with no password takes the environment's, which `ps` does not show. */
export function withPassword(url: string): string {
  const parsed = new URL(url);
  try {
    decodeURIComponent(`${parsed.username}:${parsed.password}`);
  } catch {
    throw new InputError('--queue: in a password, write % as %25');
  }
  if (!parsed.password && !parsed.searchParams.has('password'))
    parsed.password = encodeURIComponent(process.env.GPUCONFORM_QUEUE_PASSWORD ?? '');
  return parsed.href;
}
