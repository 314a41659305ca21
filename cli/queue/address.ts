/** The URL of a queue, which may hold a password. */
import { Option } from 'commander';
import { InputError } from '../../harness/kernel/errors.ts';

const CREDENTIALS = /(rediss?:\/\/).*@/;
const PASSWORD_PARAMETER = /(?<=rediss?:\/\/.*[?&]password=)[^&]*/g;

const ESCAPING = 'In a password, write / ? # as %2F %3F %23, or set GPUCONFORM_QUEUE_PASSWORD';

export function queueOption(): Option {
  return new Option(
    '--queue <url>',
    'the Redis or Valkey through which agents take work, as redis://HOST:PORT',
  );
}

export function withoutPassword(text: string): string {
  return text.replace(PASSWORD_PARAMETER, '').replace(CREDENTIALS, '$1');
}

/** Throws `InputError` for a bad URL. One with no password takes the environment's, which `ps` does not show. */
export function withPassword(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^rediss?:\/\/./.test(url))
    throw new InputError(`--queue takes a URL such as redis://HOST:PORT, or rediss:// for TLS. ${ESCAPING}`);
  // Else a part of the password would be taken for the host, and be shown.
  if ([parsed.pathname, ...parsed.searchParams.keys(), parsed.hash].some((part) => part.includes('@')))
    throw new InputError(`--queue: the URL has an @ after its host. ${ESCAPING}`);
  try {
    decodeURIComponent(`${parsed.username}:${parsed.password}`);
  } catch {
    throw new InputError('--queue: in a password, write % as %25');
  }
  if (!parsed.password && !parsed.searchParams.has('password'))
    parsed.password = encodeURIComponent(process.env.GPUCONFORM_QUEUE_PASSWORD ?? '');
  return parsed.href;
}
