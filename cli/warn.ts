import { plainText } from '../reports/text.ts';
import { inert } from './github.ts';

export function warn(text: string): void {
  console.error(inert(plainText(`warning: ${text}`)));
}

export function printError(text: string): void {
  console.error(inert(plainText(`error: ${text}`)));
}
