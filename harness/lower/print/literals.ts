import type { ScalarType } from '../../kernel/types.ts';
import { I32_MIN, type ScalarValue } from '../../kernel/values.ts';
import { atom, type Code, prefix } from './code.ts';
import type { Output } from './output.ts';

export function literal(out: Output, type: ScalarType, value: ScalarValue): Code {
  if (typeof value === 'boolean') return atom(String(value), value);
  const number = Number(value);
  if (type.name === 'u32') return unsignedLiteral(number);
  if (type.name === 'i32') {
    // C has no negative literals, and 2147483648 is not an `int`.
    const { text, level, operator, operand } =
      number === I32_MIN ? atom('(-2147483647 - 1)') : signed(number || 0, String);
    return { text, level, operator, operand, literal: number, unsigned: unsignedLiteral(number >>> 0) };
  }
  const code = signed(number, floatText);
  return type.name === 'f16' ? out.dialect.cast(code, type, out) : code;
}

function unsignedLiteral(value: number): Code {
  return atom(value > 0xffffff ? `0x${value.toString(16).padStart(8, '0')}u` : `${value}u`, value);
}

function signed(value: number, spell: (magnitude: number) => string): Code {
  const magnitude = atom(spell(Math.abs(value)));
  return value < 0 || Object.is(value, -0) ? prefix('-', magnitude) : magnitude;
}

/** The shortest decimal that rounds to this `f32`, however a compiler breaks a near tie. */
function floatText(value: number): string {
  const isSafe = (decimal: number): boolean =>
    [1 - 2 ** -50, 1 + 2 ** -50].every((nudge) => Math.fround(decimal * nudge) === value);
  let decimal = Number.isInteger(value) && value < 2 ** 32 ? value : Number.NaN;
  for (let digits = 1; digits <= 9 && !isSafe(decimal); digits++) decimal = Number(value.toPrecision(digits));
  const text = String(decimal);
  return /[.e]/.test(text) ? `${text}f` : `${text}.0f`;
}
