import { compileSelector } from '../../src/cel';
import { compareSemver, parseSemver } from '../../src/kube/semver';

const device = {
  driver: 'gpu.io',
  spec: {
    name: 'gpu-0',
    attributes: {
      model: { string: 'H100' },
      index: { int: 1 },
      cuda: { version: '9.0.0' },
      'bus.io/up': { bool: true },
    },
    capacity: { memory: { value: '80Gi' } },
  },
};
const compile = (text: string) =>
  compileSelector(
    text.replaceAll('OF', 'device.attributes["gpu.io"]').replaceAll('RAM', 'device.capacity["gpu.io"].memory'),
  );

test.each([
  ['device.driver == "gpu.io" && OF.index == 1', true],
  ['device.attributes["bus.io"].up', true],
  ['has(OF.model) && !has(OF.absent)', true],
  ['OF.model == "has(x)"', false],
  ['"other.io" in device.attributes', false],
  ['"up" in device.attributes["other.io"]', false],
  ['OF.?absent.orValue(true)', true],
  ['OF.absent == 1 || true', true],
  ['OF.absent', 'no such key: absent'],
  ['OF.model', 'it does not give a bool'],
  ['RAM == quantity("81920Mi") && RAM.isGreaterThan(quantity("80G"))', true],
  ['RAM.compareTo(quantity("80Gi").add(1)) == -1', true],
  ['RAM.isLessThan(quantity("much"))', '"much" is not a quantity'],
  ['OF.cuda.isGreaterThan(semver("9.0.0-rc.1")) && OF.cuda == semver("v9", true)', true],
  ['OF.model.matches("(?i)^h1")', true],
  ['cel.bind(gpu, OF, ["A100", "H100"].exists(model, gpu.model.contains(model)))', true],
])('%s gives %s', (expression, result) => expect(compile(expression).test!(device)).toBe(result));

test.each([
  ['OF.index ==', /unexpected token/],
  ['device.drivr == "a"', /no such key: drivr, at character 8/],
  ['RAM >= quantity("1Gi")', /no such overload: Quantity >= Quantity/],
  ['OF.cuda.isGreaterThan("8.0.0")', /^isGreaterThan takes \(Quantity\) or \(Semver\), not \(string\)$/],
  ['OF.model.matches(1)', /^matches takes \(string\), not \(int\)$/],
  ['OF.model.isShiny()', /isShiny/],
  ['device.driver', /must give a bool, not string/],
  ['OF.model.matches("(")', /regular expression/],
  ['OF.model.matches("H(?=1)")', /RE2 has no lookaround/],
  ['constructor.constructor("return 1")()', /./],
])('%s does not compile', (expression, message) => expect(compile(expression).invalid).toMatch(message));

const doubling = Array.from({ length: 40 }, (_, at) => `cel.bind(s${at + 1}, s${at} + s${at}, `).join('');

test.each([
  ['OF.model.charAt(0) == "H"', /the function charAt/],
  ['sets.contains([1], [1])', /the functions of sets/],
  ['OF.all(name, value, name != "")', /all with two variables/],
  ['OF.model.matches("^(\\\\w+)+!$")', /needs RE2/],
  ['OF.all(a, OF.all(b, OF.all(c, a != b)))', /more than 100000 steps/],
  [`cel.bind(s0, "x", ${doubling}s40 == ""${')'.repeat(41)}`, /more than 100000 steps/],
  [`${'('.repeat(400)}true${')'.repeat(400)}`, /too large/],
])('%s is not evaluated', (expression, message) => expect(compile(expression).unsupported).toMatch(message));

test('versions are in the order that semver.org gives', () => {
  const ordered = '1.0.0-2 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.11 1.0.0-alpha.beta 1.0.0+5 1.2.0 1.10.0'.split(' ');
  const sorted = [...ordered].reverse().sort((left, right) => compareSemver(parseSemver(left)!, parseSemver(right)!));
  expect(sorted).toEqual(ordered);
  expect(['1.0', 'v1.0.0', '01.0.0', '1.0.0-01', '1.0.0-a..b'].filter(parseSemver)).toEqual([]);
});

test.each([
  'OF.index == 1',
  'has(OF.index) && OF.?index.value() < 2',
  'OF["index"] == 1',
  'OF.exists(name, OF[name] == 1)',
])('%s tells apart devices that differ in what it reads', (expression) => {
  const other = { ...device, spec: { ...device.spec, attributes: { ...device.spec.attributes, index: { int: 2 } } } };
  expect([device, other, device].map(compile(expression).test!)).toEqual([true, false, true]);
});
