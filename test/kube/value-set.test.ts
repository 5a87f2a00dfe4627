import { valueMeets } from '../../src/kube/selectors';
import { Requirement } from '../../src/kube/types';
import { contains, integerNextTo, isEmpty, isSubset, valuesMeeting } from '../../src/kube/value-set';
import { Random } from '../conformance/random';

const OPERATORS = ['In', 'NotIn', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Gt', 'Lt', 'Lt', 'Unknown'];
const NAMED = ['-1', '0', '1', '2', '3', '4', '02', 'a', ''];
/** Wide enough that any requirements on the named values are met by one of these, if by any. */
const UNIVERSE = [undefined, ...NAMED, '-2', '5', 'other'];

const on = (operator: string, ...values: string[]): Requirement => ({ key: 'k', operator, values });

test('a set holds just the values that meet every requirement', () => {
  const random = new Random('value sets');
  for (let round = 0; round < 3000; round++) {
    const requirements = random.times(0, 4, () => on(random.pick(OPERATORS), ...random.some(0, 4, NAMED)));
    const set = valuesMeeting(requirements);
    const members = UNIVERSE.filter((value) => requirements.every((requirement) => valueMeets(requirement, value)));
    const isListed = requirements.some(({ operator }) => operator === 'In');
    expect({ requirements, members: UNIVERSE.filter((value) => contains(set, value)), isEmpty: isEmpty(set) }).toEqual({
      requirements,
      members,
      isEmpty: members.every((value) => value === '02' && !isListed),
    });
  }
});

test('a subset has no value that the other set lacks', () => {
  const random = new Random('subsets');
  const some = () => valuesMeeting(random.times(0, 2, () => on(random.pick(OPERATORS), ...random.some(0, 3, NAMED))));
  for (let round = 0; round < 3000; round++) {
    const [set, other] = [some(), some()];
    const extra = isSubset(set, other)
      ? UNIVERSE.filter((value) => contains(set, value) && !contains(other, value))
      : [];
    expect({ set, other, extra, holdsItself: isSubset(set, set) }).toEqual({
      set,
      other,
      extra: [],
      holdsItself: true,
    });
  }
});

test('the integer next to a bound steps over what is left out, and stays within the other bound', () => {
  const between = (...leftOut: string[]) => valuesMeeting([on('Gt', '1'), on('Lt', '6'), on('NotIn', ...leftOut)]);
  expect(integerNextTo('above', between('2', '5'))).toBe('3');
  expect(integerNextTo('below', between('2', '5'))).toBe('4');
  expect(integerNextTo('above', between('2', '3', '4', '5'))).toBeUndefined();
});

test.each([on('Gt', '9223372036854775807'), on('Lt', '-9223372036854775808')])(
  'no label is $operator $values, the last 64-bit integer',
  (requirement) => expect(isEmpty(valuesMeeting([requirement]))).toBe(true),
);
