import { isDeepStrictEqual } from 'node:util';
import { file } from './scratch';
import { readObjects } from '../../../src/input/files';
import { parseBlockYaml } from '../../../src/input/files/block-yaml';
import { Source } from '../../../src/input/files/source';
import { parseYaml } from '../../../src/input/files/yaml';
import { Random } from '../../conformance/random';

const POD = `- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      applied: |
        {"kind": "Pod"}
        # no comment

      folded: a message that is so long that
        it goes on
      "quoted key": 'it''s'
      text: "caf\\u00e9 é"
    managedFields:
    - fieldsV1:
        f:spec:
          k:{"name":"web"}:
            .: {}
    name: web # a comment
  spec:
    containers:
    - args:
      - --port=80
      - 'a: b'
      - - nested
      - |
        two
        lines
      image: registry:5000/web
      ports: []
      tty: yes
    nothing:
    priority: 010
    tolerations:
      - key: spot
        tolerationSeconds: -1
`;
const list = (items: string) => `# A dump\napiVersion: v1\nitems:\n${items}kind: List\n`;
const DUMP = `${list(POD + POD)}---\n---\napiVersion: v1\nkind: Node\nmetadata:\n  name: a`;

/** Each document's value, and the lines on which it and its items start. */
function readingBy(parse: typeof parseBlockYaml, text: string) {
  const source = new Source('dump.yaml', text);
  return parse(source)
    ?.filter(({ value }) => value !== null)
    .map(({ value, span, spans }) => {
      const { items } = value as { items?: unknown };
      const itemSpans = Array.isArray(items) ? items.map((item) => spans.get(item) ?? span) : [];
      return { value, lines: [span, ...itemSpans].map(({ start }) => source.lineAt(start)) };
    });
}

test("kubectl's style is read as the full parser reads it", () => {
  expect(readingBy(parseBlockYaml, DUMP)).toEqual(readingBy(parseYaml, DUMP));
});

test.each([
  ['an anchor', 'a: &x 1\nb: *x\n'],
  ['a merge', 'a:\n  <<: {b: 1}\n'],
  ['a mistake', 'a: 1\n b: 2\n'],
  ['a template', 'a: {{ .Values.a }}\n'],
  ['an infinite number', 'a: .inf\n'],
  ['a key that JavaScript reserves', '__proto__: {}\n'],
])('a file with %s is left to the full parser', (_, text) => {
  expect(parseBlockYaml(new Source('a.yaml', text))).toBeUndefined();
});

test('whatever it reads of a damaged dump, the full parser reads the same', () => {
  const pieces = [
    ...' \n\t-:#"\'|>&*!?[]{},%@`~0é\u0007',
    ': ',
    '- ',
    '\n  ',
    '\n---\n',
    '\n...\n',
    '<<',
    'null',
    '.nan',
  ];
  const random = new Random('block-yaml');
  let read = 0;
  for (let run = 0; run < 1000; run++) {
    let text = DUMP;
    for (let edits = random.int(1, 3); edits > 0; edits--) {
      const at = random.int(0, text.length);
      text = text.slice(0, at) + random.pick(['', '', ...pieces]) + text.slice(at + random.pick([0, 0, 1, 2, 7]));
    }
    const quick = readingBy(parseBlockYaml, text);
    if (!quick) continue;
    read++;
    const full = readingBy(parseYaml, text);
    if (!isDeepStrictEqual(quick, full)) expect({ text, reading: quick }).toEqual({ text, reading: full });
  }
  expect(read).toBeGreaterThan(200);
});

test('a large dump keeps the lines of its objects and their fields', () => {
  const { objects, origins, lineOf } = readObjects([file(list(POD.repeat(1000)))]);
  const start = 4 + 999 * (POD.split('\n').length - 1);
  expect(objects).toHaveLength(1000);
  expect(origins[999].line).toBe(start);
  expect(lineOf(999, 'spec.tolerations[0].tolerationSeconds')).toBe(start + 34);
});
