import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { judge } from './agreement';
import { FAMILY_NAMES, familyOf, runsOn } from './families';
import { readRecordings, RECORDINGS, titleOf } from './recordings';

const files = readdirSync(RECORDINGS).map((file) => ({ file, recordings: readRecordings(join(RECORDINGS, file)) }));

describe.each(files)('$file', ({ recordings }) => {
  test.each(recordings.map((recording) => [titleOf(recording), recording] as const))(
    'the engine agrees with Kubernetes: %s',
    (_, recording) => {
      expect(judge(recording).differences).toEqual([]);
    },
  );
});

test.each(['1.29', '1.34'])('every family is recorded on %s', (minor) => {
  const recorded = files.flatMap(({ recordings }) => recordings).filter(({ version }) => version.startsWith(minor));
  expect(new Set(recorded.map(({ name }) => familyOf(name)))).toEqual(
    new Set(FAMILY_NAMES.filter((family) => runsOn(family, minor))),
  );
});
