import { securityContextProps } from '../../src/report/construct-fixes/security-context';

const edit = (field: string, value?: unknown) => ({
  path: ['spec', 'containers', '0', 'securityContext', ...field.split('.')],
  value,
});

test.each([
  [[edit('runAsUser')], 'securityContext with no user for container web'],
  [
    [edit('runAsNonRoot', true), edit('runAsUser'), edit('capabilities.drop', ['ALL'])],
    'securityContext: { capabilities: { drop: [Capability.ALL] }, ensureNonRoot: true } with no user for container web',
  ],
  [[edit('procMount')], undefined],
])('a fix for Pod Security reads the same in every language: %#', (edits, text) => {
  expect(securityContextProps(edits, { containers: [{ name: 'web' }] })).toBe(text);
});
