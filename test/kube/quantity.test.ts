import { amountOf, describeAmount, parseMilli, toQuantity } from '../../src/kube/quantity';

test.each([
  ['1', 1000n],
  ['100m', 100n],
  ['0.1', 100n],
  ['.5', 500n],
  ['1.', 1000n],
  ['+2', 2000n],
  ['-1', -1000n],
  ['1Ki', 1_024_000n],
  ['1.5Gi', 1_610_612_736_000n],
  ['1G', 10n ** 12n],
  ['4e9', 4n * 10n ** 12n],
  ['1E3', 10n ** 6n],
  ['1E', 10n ** 21n],
  ['1n', 1n],
  ['1500u', 2n],
  ['0.0001', 1n],
  ['1e-400', 1n],
  ['Mi', 0n],
  [' 1 ', 1000n],
  [0.25, 250n],
  [1e21, 10n ** 24n],
])('%p is %p thousandths', (quantity, milli) => {
  expect(parseMilli(quantity)).toBe(milli);
});

test.each(['', '1K', '1mi', '1GB', '1 Gi', '1e', '1e1.5', '1.2.3', '0x10', '\t1', '1\n', 'Pi', 'e-10', 'NaN', '1Gi2'])(
  '%p is no quantity',
  (text) => {
    expect(parseMilli(text)).toBeUndefined();
  },
);

test('CPU is counted in millicores, and everything else in whole units rounded up', () => {
  expect([amountOf('cpu', '1.5'), amountOf('memory', '500m'), amountOf('nvidia.com/gpu', 2)]).toEqual([1500, 1, 2]);
});

test.each([
  ['cpu', '2'],
  ['cpu', '1900m'],
  ['memory', '1536Mi'],
  ['memory', '1000'],
  ['pods', '1024'],
  ['gold.storageclass.storage.k8s.io/requests.storage', '10Gi'],
  ['gold.storageclass.storage.k8s.io/persistentvolumeclaims', '1024'],
])('%s %s is written as it was read', (resource, quantity) => {
  expect(toQuantity(resource, amountOf(resource, quantity))).toBe(quantity);
});

test('messages round bytes and name the resource', () => {
  expect([describeAmount('cpu', 1900), describeAmount('memory', 31_460_000_000)]).toEqual(['1.9 CPU', '29.3Gi memory']);
});
