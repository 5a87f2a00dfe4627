import { classNameOf } from '../../src/kube/storage';

const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };

test.each([
  ['the newer', '2021-01-01T00:00:00Z', '2024-01-01T00:00:00Z', 'gp3'],
  ['one that has yet to be applied', '2021-01-01T00:00:00Z', undefined, 'gp3'],
  ['the first, if they are of one age', undefined, undefined, 'gp2'],
])('of two default StorageClasses, a claim gets %s', (_, gp2, gp3, expected) => {
  const classes = new Map(
    Object.entries({ gp2, gp3 }).map(([name, creationTimestamp]) => [
      name,
      { metadata: { name, annotations, creationTimestamp } },
    ]),
  );
  expect(classNameOf({}, classes)).toBe(expected);
});
