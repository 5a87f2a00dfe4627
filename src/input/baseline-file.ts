import { existsSync } from 'node:fs';
import { writeAtomically } from './cluster/write-atomically';
import { loadSource } from './files/load';
import { fileError, Source } from './files/source';
import { Baseline } from '../api/baseline';
import { Severity } from '../api/finding';
import { valueAt } from '../kube/objects';

/** Every later release has to read this version, and give each finding the fingerprint that it has in it. */
export const BASELINE_VERSION = 1;

const isText = (value: unknown): boolean => typeof value === 'string';

/** Other fields are passed over, so that a later release can add some within the version. */
const ENTRY_FIELDS: Record<string, { expected: string; accepts(value: unknown): boolean }> = {
  fingerprint: {
    expected: '16 hexadecimal digits',
    accepts: (value) => isText(value) && /^[0-9a-f]{16}$/.test(`${value}`),
  },
  rule: { expected: "a rule's id", accepts: isText },
  severity: {
    expected: 'error or warning',
    accepts: (value) => value === Severity.ERROR || value === Severity.WARNING,
  },
  workload: { expected: "a workload's id", accepts: (value) => value === undefined || isText(value) },
  workloads: {
    expected: "a list of workloads' ids",
    accepts: (value) => value === undefined || (Array.isArray(value) && value.every(isText)),
  },
};

/** Throws an `InputError` that names the place, unless the value is a baseline that this release can read. */
export function checkBaseline(value: unknown, place: string): Baseline {
  const [version, findings] = [valueAt(value, ['version']), valueAt(value, ['findings'])];
  if (typeof version === 'number' && version > BASELINE_VERSION) {
    throw fileError(
      place,
      `the baseline has format version ${version}, and this release reads version ${BASELINE_VERSION}. Upgrade cdk8s-placement`,
    );
  }
  if (version !== BASELINE_VERSION || !Array.isArray(findings)) {
    throw fileError(place, `this is not a baseline, which has "version": ${BASELINE_VERSION} and a list of "findings"`);
  }
  findings.forEach((entry, at) => {
    for (const [name, { expected, accepts }] of Object.entries(ENTRY_FIELDS)) {
      if (!accepts(valueAt(entry, [name]))) {
        throw fileError(place, `the baseline's findings[${at}].${name} has to be ${expected}`);
      }
    }
  });
  return value as Baseline;
}

export function readBaseline(path: string): Baseline {
  if (!existsSync(path)) throw fileError(path, 'there is no such baseline file');
  return parse(loadSource(path));
}

/**
 * The baseline that is about to be replaced, if there is one. Anything else at the path is refused, since it would be
 * lost.
 */
export function readOldBaseline(path: string): Baseline | undefined {
  const source = existsSync(path) ? loadSource(path) : undefined;
  return source?.text.trim() ? parse(source) : undefined;
}

function parse(source: Source): Baseline {
  const conflict = source.text.search(/^<{7} /m);
  if (conflict >= 0) throw source.error(conflict, 'the baseline has a merge conflict. Keep the entries of both sides');
  let value: unknown;
  try {
    value = JSON.parse(source.text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const [, offset] = /at position (\d+)/.exec(message) ?? [];
    const cause = `this is not a baseline, which is JSON: ${message.replace(/( in JSON)? at position .*|, (\.\.\.)?".*/s, '')}`;
    throw offset ? source.error(Number(offset), cause) : fileError(source.file, cause);
  }
  return checkBaseline(value, source.file);
}

/** Each entry has one line, so that a change to the file is easy to review. */
export function writeBaseline(path: string, { version, findings }: Baseline): void {
  const entries = findings.map((entry) => `\n    ${JSON.stringify(entry)}`).join(',');
  writeAtomically(path, `{\n  "version": ${version},\n  "findings": [${entries}${entries && '\n  '}]\n}\n`);
}
