import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The text of a file that this package ships. */
export function packageFile(path: string): string {
  return readFileSync(join(__dirname, '..', '..', path), 'utf8');
}

/** This package's version. */
export function packageVersion(): string {
  return JSON.parse(packageFile('package.json')).version;
}
