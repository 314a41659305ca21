/** Which expressions do more than give a value, so that their order and their number matter. */
import type { Expression, FunctionDeclaration } from '../../kernel/ir.ts';
import { operandsOf, visitBlock } from '../../kernel/walk.ts';

const ORDERED_BUILTIN = /^(atomic|subgroup|quad|workgroupUniformLoad)|Barrier$/;

/** Clang nests 256 brackets at most, and a level can take several. */
const MOST_LEVELS = 48;

export interface Effects {
  /** The node itself has an effect, whatever its operands do. */
  at(expression: Expression): boolean;
  /** It has an effect or is too deep, and so is no operand in C. */
  standsAlone(expression: Expression): boolean;
  /** Some node of it stands alone. */
  within(expression: Expression): boolean;
}

interface Survey {
  readonly levels: number;
  readonly within: boolean;
}

export function effectsOf(functions: readonly FunctionDeclaration[]): Effects {
  const impure = new Set<string>();
  const known = new WeakMap<Expression, Survey>();

  const at = (expression: Expression): boolean =>
    (expression.kind === 'call' && impure.has(expression.callee)) ||
    (expression.kind === 'operation' && ORDERED_BUILTIN.test(expression.name));

  /** `levels` counts down to the operands that stand alone. */
  const survey = (expression: Expression): Survey => {
    let found = known.get(expression);
    if (!found) {
      const operands = operandsOf(expression).map(survey);
      const levels = operands.reduce((most, each) => Math.max(most, each.levels), 0) + 1;
      const alone = at(expression) || (levels >= MOST_LEVELS && !('space' in expression.type));
      found = { levels: alone ? 0 : levels, within: alone || operands.some(({ within }) => within) };
      known.set(expression, found);
    }
    return found;
  };

  for (const { name, body } of functions) {
    visitBlock(body, {
      expression: (expression) => at(expression) && impure.add(name),
      statement: (statement) => 'target' in statement && !isOwnVariable(statement.target) && impure.add(name),
    });
  }
  return {
    at,
    standsAlone: (expression) => survey(expression).levels === 0,
    within: (expression) => survey(expression).within,
  };
}

function isOwnVariable(target: Expression): boolean {
  if ('base' in target) return isOwnVariable(target.base);
  return target.kind === 'name' && target.type.kind === 'reference' && target.type.space === 'function';
}
