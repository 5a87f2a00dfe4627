import { claimant, gpuClass, gpuNode, gpus } from '../support/devices';
import { check } from '../support/objects';

test('the CEL library is loaded only for an input that has a selector', () => {
  jest.doMock('../../src/cel', () => {
    throw new Error('loaded');
  });
  const objects = [gpuNode('n1', gpus(1)), claimant('web', 1)];
  expect(check([gpuClass({ selectors: undefined }), ...objects]).workloads[0].placed).toBe(1);
  expect(() => check([gpuClass(), ...objects])).toThrow('loaded');
});
