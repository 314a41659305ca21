/** The flags of Dawn's `create`. It ignores whatever it does not know, which would leave a toggle untested. */
import { readFileSync } from 'node:fs';
import { BackendUnavailable } from '../runner.ts';

const ENABLE = 'enable-dawn-features=';
const DISABLE = 'disable-dawn-features=';
const OTHERS = ['adapter=', 'backend=', 'dlldir=', 'validate=', 'verbose='];

/** Without these, Dawn offers no f16 on NVIDIA's Vulkan driver. */
const NVIDIA_TOGGLES = ['allow_unsafe_apis', 'vulkan_enable_f16_on_nvidia'];

function togglesIn(flags: readonly string[], key: string): string[] {
  return flags.flatMap((flag) => (flag.startsWith(key) ? flag.slice(key.length).split(',') : []));
}

/** The user's flags and ours for one adapter. Dawn reads only the last of a repeated flag, so toggles are joined. */
export function flagsFor(device: string, api: string, given: readonly string[]): string[] {
  const ours = api === 'vulkan' && /nvidia|geforce|quadro|tesla/i.test(device) ? NVIDIA_TOGGLES : [];
  const joined = (key: string, toggles: string[]): string[] =>
    toggles.length > 0 ? [key + toggles.join(',')] : [];
  return [
    ...given.filter((flag) => !flag.startsWith(ENABLE) && !flag.startsWith(DISABLE)),
    ...joined(ENABLE, [...ours, ...togglesIn(given, ENABLE)]),
    ...joined(DISABLE, togglesIn(given, DISABLE)),
  ];
}

/** Dawn lists its toggles to no script, but the name of each is a C string in its `addon`. */
export function refuseUnknown(flags: readonly string[], addon: string): void {
  const keys = [ENABLE, DISABLE, ...OTHERS];
  const flag = flags.find((each) => !keys.some((key) => each.startsWith(key)));
  if (flag !== undefined)
    throw new BackendUnavailable(`Dawn has no flag "${flag}"`, `A flag begins with one of ${keys.join(' ')}`);
  const toggles = [...togglesIn(flags, ENABLE), ...togglesIn(flags, DISABLE)];
  if (toggles.length === 0) return;
  const code = readFileSync(addon);
  // A linker can fold a name into a sentence that ends with it.
  const isKnown = (name: string): boolean =>
    code.includes(`\0${name}\0`) || (name.includes('_') && code.includes(` ${name}\0`));
  const toggle = toggles.find((name) => !isKnown(name));
  if (toggle !== undefined)
    throw new BackendUnavailable(`Dawn has no toggle "${toggle}"`, "See Toggles.cpp in Dawn's source.");
}
