import { plainText } from '../reports/text.ts';

export function warn(text: string): void {
  console.error(plainText(`warning: ${text}`));
}
