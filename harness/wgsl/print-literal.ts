import type { ScalarName } from '../kernel/types.ts';
import { ABSTRACT_MIN, I32_MIN, type ScalarValue } from '../kernel/values.ts';

/** Text whose value and type are exactly these. WGSL has no negative literals, so it may be a negation. */
export function printLiteral(value: ScalarValue, scalar: ScalarName): string {
  switch (scalar) {
    case 'bool':
      return String(value);
    case 'abstract-int':
      return value === ABSTRACT_MIN ? `(${ABSTRACT_MIN + 1n} - 1)` : String(value);
    case 'i32':
      return value === I32_MIN ? `i32(${value})` : `${value}i`;
    case 'u32':
      return Number(value) > 0xffff ? `0x${Number(value).toString(16)}u` : `${value}u`;
    case 'abstract-float':
      return printFloat(Number(value));
    case 'f32':
      return `${printFloat(Number(value))}f`;
    case 'f16':
      return `${printFloat(Number(value))}h`;
  }
}

/** Decimal only where that is exact: WGSL lets a compiler round any other decimal either way. */
function printFloat(value: number): string {
  if (!Number.isFinite(value)) throw new Error(`WGSL has no literal for ${value}`);
  if (value < 0 || Object.is(value, -0)) return `-${printFloat(-value)}`;
  const decimal = String(value);
  if (Number.isInteger(value * 1024) && value < 2 ** 40 && decimal.length <= 15) {
    return Number.isInteger(value) ? `${decimal}.0` : decimal;
  }
  let exponent = Math.floor(Math.log2(value));
  if (2 ** exponent > value) exponent -= 1;
  return `0x${(value / 2 ** exponent).toString(16)}p${exponent}`;
}
