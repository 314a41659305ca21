/** A driver that runs out of stack would look like one that crashes. */
import koffi from 'koffi';

/** Linux's usual limit, which glibc gives to each thread. With no limit, as on many clusters, it gives 2 MiB. */
const THREAD_BYTES = 8 * 2 ** 20;
/** Compilers recurse deeply, and koffi's own stack for a call is 2 MiB. */
const CALL_BYTES = 16 * 2 ** 20;
/** More than any `pthread_attr_t`. */
const ATTRIBUTES_BYTES = 256;

function enlargeThreadStacks(): void {
  const libc = koffi.load(null);
  const attributes = Buffer.alloc(ATTRIBUTES_BYTES);
  const size = [0];
  libc.func('int pthread_getattr_default_np(void *)')(attributes);
  libc.func('int pthread_attr_getstacksize(void *, _Out_ size_t *)')(attributes, size);
  if (size[0]! >= THREAD_BYTES) return;
  libc.func('int pthread_attr_setstacksize(void *, size_t)')(attributes, THREAD_BYTES);
  libc.func('int pthread_setattr_default_np(void *)')(attributes);
}

/** Call it before a library is loaded. */
export function enlargeStacks(): void {
  koffi.config({ sync_stack_size: CALL_BYTES });
  if (process.platform === 'linux') enlargeThreadStacks();
}
